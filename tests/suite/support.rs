use std::{
    io::Write,
    path::{Path, PathBuf},
    process::{Command, Stdio},
};

use heapflame::{Profile, ReadOptions, Selection, Stacks, Transform};

pub const ROOT: &str = "(heap allocation functions) malloc/new/new[], --alloc-fns, etc.";

pub fn fixture(name: &str) -> PathBuf {
    Path::new(env!("CARGO_MANIFEST_DIR")).join("fixtures").join(name)
}

pub fn fixture_text(name: &str) -> String {
    std::fs::read_to_string(fixture(name)).unwrap()
}

/// A raw file. Each snapshot is its kind and either its heap size or the lines under its root.
pub fn massif(snapshots: &[(&str, &str)]) -> String {
    let mut text = "desc: (none)\ncmd: ./app --fast\ntime_unit: i\n".to_owned();
    for (number, (kind, body)) in snapshots.iter().enumerate() {
        let top: Vec<u64> = body
            .lines()
            .filter(|line| line.starts_with(" n"))
            .map(|line| line.split(' ').nth(2).unwrap().parse().unwrap())
            .collect();
        let heap = body.parse().unwrap_or(top.iter().sum::<u64>());
        text += &format!(
            "#-----------\nsnapshot={number}\n#-----------\ntime={}\nmem_heap_B={heap}\nmem_heap_extra_B=8\nmem_stacks_B=0\nheap_tree={kind}\n",
            number * 100
        );
        if *kind != "empty" {
            text += &format!("n{}: {heap} {ROOT}\n", top.len());
            body.lines()
                .filter(|line| line.starts_with(' '))
                .for_each(|line| text += &format!("{line}\n"));
        }
    }
    text
}

/// A tree's lines from stacks written as `main;caller;site BYTES`. A frame may give its location.
pub fn tree(stacks: &[&str]) -> String {
    let mut lines = String::new();
    for (index, stack) in stacks.iter().enumerate() {
        let (frames, bytes) = stack.rsplit_once(' ').unwrap();
        let frames: Vec<&str> = frames.rsplit(';').collect();
        for (depth, frame) in frames.iter().enumerate() {
            let location = if frame.contains(" (") || *frame == "???" { "" } else { " (app.c:1)" };
            let label = match *frame {
                "*" => "in 3 places, all below massif's threshold (1.00%)".to_owned(),
                _ => format!("0x{:X}: {frame}{location}", 0x10_9000 + index * 0x100 + depth),
            };
            lines += &format!(
                "{}n{}: {bytes} {label}\n",
                " ".repeat(depth + 1),
                usize::from(depth + 1 < frames.len())
            );
        }
    }
    lines
}

pub fn peak_of(stacks: &[&str]) -> String {
    massif(&[("peak", &tree(stacks))])
}

/// A tree's lines from stacks of `name@address (place)` frames, outermost first. Frames that share
/// an address were inlined.
pub fn placed(stacks: &[&str]) -> String {
    let mut lines = String::new();
    for stack in stacks {
        let (frames, bytes) = stack.rsplit_once(' ').unwrap();
        let frames: Vec<&str> = frames.rsplit(';').collect();
        for (depth, frame) in frames.iter().enumerate() {
            let (name, rest) = frame.rsplit_once('@').unwrap();
            let (address, place) = rest.split_once(' ').unwrap();
            let children = usize::from(depth + 1 < frames.len());
            lines += &format!(
                "{}n{children}: {bytes} 0x{address}: {name} {place}\n",
                " ".repeat(depth + 1)
            );
        }
    }
    lines
}

/// Each holder as `name file:line size`, largest first.
#[track_caller]
pub fn holders(arguments: &str, input: &str) -> Vec<String> {
    let answer = run(&format!("why -n 0 -f json {arguments}"), input).json();
    let describe = |holder: &serde_json::Value| {
        let (name, size) = (holder["name"].as_str().unwrap(), &holder["size"]);
        match holder["file"].as_str() {
            Some(file) => format!("{name} {file}:{} {size}", holder["line"]),
            None => format!("{name} {size}"),
        }
    };
    answer["holders"].as_array().unwrap().iter().map(describe).collect()
}

pub fn folded(stacks: &Stacks) -> String {
    let mut text = vec![];
    stacks.write_folded(&mut text).unwrap();
    String::from_utf8(text).unwrap()
}

/// The folded stacks of every tree, and the warnings of damage.
pub fn read_all(input: &[u8]) -> heapflame::Result<(Vec<String>, Vec<String>)> {
    let mut profile = Profile::from_reader(input, &ReadOptions::default())?;
    let all = Transform::default().apply_all(&profile.trees(&Selection::all())?)?;
    let warnings = profile.warnings().iter().chain(all.iter().flat_map(Stacks::warnings));
    Ok((
        all.iter().map(folded).collect(),
        warnings.filter(|warning| warning.is_damage()).map(ToString::to_string).collect(),
    ))
}

#[derive(Debug)]
pub struct Run {
    pub status: i32,
    pub out: String,
    pub err: String,
}

impl Run {
    #[track_caller]
    pub fn ok(self) -> String {
        assert_eq!(self.status, 0, "{}", self.err);
        self.out
    }

    #[track_caller]
    pub fn json(self) -> serde_json::Value {
        serde_json::from_str(&self.ok()).unwrap()
    }

    #[track_caller]
    pub fn says(self, words: &str) -> Self {
        assert!(self.err.contains(words), "wanted {words:?} in {:?}", self.err);
        self
    }

    #[track_caller]
    pub fn fails(self, status: i32, words: &str) -> Self {
        assert_eq!((self.status, self.out.as_str()), (status, ""), "{}", self.err);
        self.says(words)
    }
}

pub fn command() -> Command {
    Command::new(env!("CARGO_BIN_EXE_heapflame"))
}

pub fn finish(command: &mut Command) -> Run {
    finish_with_input(command, "")
}

pub fn finish_with_input(command: &mut Command, input: impl AsRef<[u8]>) -> Run {
    let command = command.stdin(Stdio::piped()).stdout(Stdio::piped()).stderr(Stdio::piped());
    let mut child = command.spawn().unwrap();
    let (mut stdin, input) = (child.stdin.take().unwrap(), input.as_ref().to_vec());
    // The command may end without reading it all.
    std::thread::spawn(move || stdin.write_all(&input));
    let output = child.wait_with_output().unwrap();
    let text = |bytes| String::from_utf8(bytes).unwrap();
    Run {
        status: output.status.code().unwrap(),
        out: text(output.stdout),
        err: text(output.stderr),
    }
}

/// Runs the command with its input piped in. The arguments are split at blanks.
pub fn run(arguments: &str, input: impl AsRef<[u8]>) -> Run {
    finish_with_input(command().args(arguments.split_whitespace()), input)
}

/// A folder to run the command in.
pub struct Folder(tempfile::TempDir);

impl Folder {
    pub fn with(files: &[(&str, &str)]) -> Self {
        let folder = Self(tempfile::tempdir().unwrap());
        files.iter().for_each(|(name, text)| std::fs::write(folder.path(name), text).unwrap());
        folder
    }

    pub fn path(&self, name: &str) -> PathBuf {
        self.0.path().join(name)
    }

    pub fn command(&self) -> Command {
        let mut command = command();
        command.current_dir(self.0.path());
        command
    }

    pub fn run(&self, arguments: &str) -> Run {
        finish(self.command().args(arguments.split_whitespace()))
    }

    /// Runs a script that has to succeed, and gives its output.
    #[track_caller]
    pub fn sh(&self, script: &str) -> String {
        finish(Command::new("sh").args(["-ec", script]).current_dir(self.0.path())).ok()
    }

    /// The largest holder, as `name file:line`, and what went to standard error.
    #[track_caller]
    pub fn first_holder(&self, arguments: &str) -> (String, String) {
        let result = self.run(&format!("why -f json {arguments}"));
        let (err, holder) = (result.err.clone(), result.json()["holders"][0].clone());
        let file = holder["file"].as_str().and_then(|file| file.rsplit('/').next());
        let place = file.map(|file| format!(" {file}:{}", holder["line"])).unwrap_or_default();
        (holder["name"].as_str().unwrap().to_owned() + &place, err)
    }

    pub fn read(&self, name: &str) -> String {
        std::fs::read_to_string(self.path(name)).unwrap()
    }

    pub fn names(&self) -> Vec<String> {
        let mut names: Vec<String> = self
            .0
            .path()
            .read_dir()
            .unwrap()
            .map(|entry| entry.unwrap().file_name().into_string().unwrap())
            .collect();
        names.sort();
        names
    }
}

#[derive(Debug, PartialEq)]
pub struct DrawnBox {
    pub tooltip: String,
    pub label: String,
    pub fill: String,
    pub x: f64,
    pub y: f64,
    pub width: f64,
}

/// The boxes of a flame graph, which must be well-formed XML.
pub fn boxes(svg: &str) -> Vec<DrawnBox> {
    let document = roxmltree::Document::parse(svg).unwrap();
    let frames =
        document.descendants().find(|node| node.attribute("id") == Some("frames")).unwrap();
    let drawn = frames.children().filter(roxmltree::Node::is_element).map(|group| {
        let child = |name: &str| group.children().find(|node| node.has_tag_name(name));
        let text =
            |name: &str| child(name).and_then(|node| node.text()).unwrap_or_default().to_owned();
        let attribute = |name: &str| child("rect").unwrap().attribute(name).unwrap();
        let number = |name: &str| attribute(name).trim_end_matches('%').parse().unwrap();
        DrawnBox {
            tooltip: text("title"),
            label: text("text"),
            fill: attribute("fill").to_owned(),
            x: number("x"),
            y: number("y"),
            width: number("width"),
        }
    });
    drawn.collect()
}

#[track_caller]
pub fn box_of<'a>(boxes: &'a [DrawnBox], name: &str) -> &'a DrawnBox {
    boxes
        .iter()
        .find(|drawn| drawn.tooltip.starts_with(name))
        .unwrap_or_else(|| panic!("no box for {name}"))
}

pub fn total(folded: &str) -> u64 {
    folded.lines().map(|line| line.rsplit_once(' ').unwrap().1.parse::<u64>().unwrap()).sum()
}
