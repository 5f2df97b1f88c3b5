mod layout;
mod syntax;

/// Page references settle after this many layouts at the latest.
const MAX_PASSES: usize = 5;

fn sample() -> String {
    let mut source = String::new();
    for section in 0..20 {
        source += &format!("= Section {section}\n\n");
        for par in 0..5 {
            source += &format!("Theorem {section}.{par}. ");
            source += &"The limit exists, and it is unique up to isomorphism. ".repeat(6);
            source += "\n\n";
        }
    }
    source
}

fn main() {
    let source = sample();
    let blocks = syntax::parse(&source);
    let mut shaper = layout::Shaper::default();
    for pass in 0..MAX_PASSES {
        let lines = layout::layout_flow(&blocks, &mut shaper, 420.0, pass);
        let height: f64 = lines.iter().map(|line| line.height).sum();
        println!("pass {pass}: {} pages", (height / 700.0).ceil());
    }
}
