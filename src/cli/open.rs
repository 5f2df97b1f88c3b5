//! `heapflame open`: handing a profile to speedscope, which fetches it from this machine.

use std::{
    io::{self, Cursor, Read, Write},
    net::{Ipv4Addr, TcpListener},
    path::PathBuf,
    sync::{Arc, mpsc},
    time::Duration,
};

use clap::{Args, ValueHint};
use heapflame::write_speedscope;
use oxhttp::model::{Body, Method, Request, Response, StatusCode, Uri};
use percent_encoding::{NON_ALPHANUMERIC, utf8_percent_encode};

use super::{
    args::{OutlineArgs, ShapeArgs, SnapshotArgs},
    console::{Console, Failure, Outcome, say},
    format::Format,
    input::Input,
    output::{Outputs, Target, print},
    reading::ReadArgs,
};

/// Time for the server to flush the end of its answer before the process exits.
const LINGER: Duration = Duration::from_millis(500);

#[derive(Clone)]
struct Viewer {
    url: String,
    origin: String,
}

fn viewer(url: &str) -> Result<Viewer, &'static str> {
    let url = url.split('#').next().unwrap_or(url);
    let parsed = url.parse::<Uri>().ok();
    let origin = parsed.as_ref().and_then(|uri| {
        let default_port = [("http", 80), ("https", 443)]
            .into_iter()
            .find(|(scheme, _)| uri.scheme_str() == Some(scheme))?
            .1;
        let port =
            uri.port_u16().filter(|&port| port != default_port).map(|port| format!(":{port}"));
        Some(format!(
            "{}://{}{}",
            uri.scheme_str()?,
            uri.host()?.to_ascii_lowercase(),
            port.unwrap_or_default()
        ))
    });
    Ok(Viewer {
        url: url.to_owned(),
        origin: origin.ok_or("expected an address that starts with http:// or https://")?,
    })
}

#[derive(Args)]
pub struct Open {
    /// Profiles; `-` or none reads standard input
    #[arg(value_name = "FILE", value_hint = ValueHint::FilePath)]
    files: Vec<PathBuf>,
    /// The speedscope to use
    #[arg(long, value_name = "URL", default_value = "https://www.speedscope.app/", value_parser = viewer)]
    viewer: Viewer,
    /// Print the address without starting a browser
    #[arg(long)]
    no_browser: bool,
    /// How long to wait for the viewer
    #[arg(long, value_name = "SECONDS", default_value_t = 120)]
    timeout: u32,
    /// Serve until Ctrl-C, so that the tab can be reloaded
    #[arg(long)]
    keep: bool,
    /// Where to leave the JSON [default: a new temporary file]
    #[arg(short, long, value_name = "PATH", value_hint = ValueHint::FilePath)]
    output: Option<PathBuf>,
    #[command(flatten)]
    snapshot: SnapshotArgs,
    #[command(flatten)]
    pub shape: ShapeArgs,
    #[command(flatten)]
    outline: OutlineArgs,
    #[command(flatten)]
    read: ReadArgs,
}

impl Open {
    pub fn run(mut self, console: Console) -> Outcome {
        if self.outline.outline {
            self.read.symbols.turn_on_by_default();
        }
        let inputs = Input::all(&self.files)?;
        let mut json = vec![];
        let selected = self.read.stacks(
            &inputs,
            &self.snapshot.selection(),
            &self.shape.transform(),
            console,
        )?;
        write_speedscope(&self.outline.apply(&selected.all), &mut json)?;
        let copy = self.save(&json, &inputs, console)?;

        let (profile_url, fetched) = serve(json.into(), self.viewer.origin)?;
        let address = format!(
            "{}#profileURL={}",
            self.viewer.url,
            utf8_percent_encode(&profile_url, NON_ALPHANUMERIC)
        );
        console.note(format!(
            "if the browser cannot fetch the profile, drag this file into speedscope: {}",
            copy.display()
        ));
        let until = if self.keep {
            "Ctrl-C".to_owned()
        } else {
            format!("it is fetched, for at most {} seconds", self.timeout)
        };
        console.note(format!("serving it on 127.0.0.1 until {until}"));
        console.note(
            "if the browser asks whether the page may reach your local network or device, allow it",
        );
        print(|out| writeln!(out, "{address}"))?;
        if !self.no_browser
            && let Err(error) = open::that_detached(&address)
        {
            console.warn(format!(
                "could not start a browser ({error}); open the address above in one"
            ));
        }
        match fetched.recv_timeout(Duration::from_secs(self.timeout.into())) {
            Ok(()) => std::thread::sleep(LINGER),
            Err(_) => say(
                "",
                format!(
                    "not fetched within {} seconds; Chrome fetches it only if the page is allowed to reach the local network. The profile is in {}",
                    self.timeout,
                    copy.display()
                ),
            ),
        }
        if self.keep {
            fetched.iter().for_each(drop);
        }
        Ok(())
    }

    fn save(&self, json: &[u8], inputs: &[Input], console: Console) -> Outcome<PathBuf> {
        if let Some(path) = &self.output {
            let mut outputs = Outputs::sparing(inputs);
            outputs.write_bytes(&Target::at(path.clone(), Format::Speedscope), json)?;
            return outputs.commit(console).map(|()| path.clone());
        }
        let mut file =
            tempfile::Builder::new().prefix("heapflame-").suffix(".speedscope.json").tempfile()?;
        file.write_all(json)?;
        Ok(file.keep().map_err(io::Error::from)?.1)
    }
}

/// Gives the profile's URL, and a channel that says when all of it has been sent.
fn serve(json: Arc<[u8]>, origin: String) -> Outcome<(String, mpsc::Receiver<()>)> {
    let mut secret = [0; 16];
    getrandom::fill(&mut secret).map_err(Failure::new)?;
    // speedscope chooses its importer by the end of the name.
    let path = format!("/{:032x}/profile.speedscope.json", u128::from_le_bytes(secret));
    // The server does not say which port it got, so a free one is found first.
    let address = TcpListener::bind((Ipv4Addr::LOCALHOST, 0))?.local_addr()?;
    let url = format!("http://{address}{path}");
    let (sent, fetched) = mpsc::channel();
    let answer = move |request: &mut Request<Body>| {
        let is_viewer = request.headers().get("origin").is_none_or(|theirs| *theirs == origin);
        let allowed = || {
            Response::builder()
                .header("access-control-allow-origin", &origin)
                .header("cache-control", "no-store")
        };
        let response = match *request.method() {
            _ if request.uri().path() != path => {
                Response::builder().status(StatusCode::NOT_FOUND).body(Body::empty())
            }
            _ if !is_viewer => {
                Response::builder().status(StatusCode::FORBIDDEN).body(Body::empty())
            }
            Method::OPTIONS => allowed()
                .status(StatusCode::NO_CONTENT)
                .header("access-control-allow-methods", "GET")
                .header("access-control-allow-private-network", "true")
                .body(Body::empty()),
            Method::GET => {
                let content = Announcing { content: Cursor::new(json.clone()), sent: sent.clone() };
                allowed().header("content-type", "application/json").body(Body::from_read(content))
            }
            _ => Response::builder().status(StatusCode::METHOD_NOT_ALLOWED).body(Body::empty()),
        };
        response.unwrap_or_else(|_| Response::new(Body::empty()))
    };
    let server = oxhttp::Server::new(answer)
        .with_global_timeout(Duration::from_secs(30))
        .with_max_concurrent_connections(32);
    server
        .bind(address)
        .spawn()
        .map_err(|error| Failure::new(error).about(format!("cannot listen on {address}")))?;
    Ok((url, fetched))
}

/// Says when its last byte has been read.
struct Announcing {
    content: Cursor<Arc<[u8]>>,
    sent: mpsc::Sender<()>,
}

impl Read for Announcing {
    fn read(&mut self, buffer: &mut [u8]) -> io::Result<usize> {
        let count = self.content.read(buffer)?;
        if self.content.position() == self.content.get_ref().len() as u64 {
            let _ = self.sent.send(());
        }
        Ok(count)
    }
}
