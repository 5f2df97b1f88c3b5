use typeset_utils::Store;

pub enum Block {
    Heading(String),
    Paragraph(String),
}

/// Splits markup into blocks at blank lines.
pub fn parse(source: &str) -> Store<Block> {
    let mut blocks = Store::default();
    for chunk in source.split("\n\n").filter(|c| !c.is_empty()) {
        blocks.insert(match chunk.strip_prefix("= ") {
            Some(title) => Block::Heading(title.into()),
            None => Block::Paragraph(chunk.into()),
        });
    }
    blocks
}
