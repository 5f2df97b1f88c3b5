//! The module and procedure in Fortran's and Swift's symbols, which no demangler here reads.

/// Outermost first. `None` for any other symbol.
pub(super) fn parts(symbol: &str) -> Option<Vec<&str>> {
    fortran(symbol).or_else(|| swift(symbol))
}

/// GNU writes `__grid_MOD_relax`, and Intel `grid_mp_relax_`.
fn fortran(symbol: &str) -> Option<Vec<&str>> {
    let gnu = || symbol.strip_prefix("__")?.split_once("_MOD_");
    let (module, procedure) = gnu().or_else(|| symbol.strip_suffix('_')?.split_once("_mp_"))?;
    (!module.is_empty() && !procedure.is_empty()).then(|| vec![module, procedure])
}

/// `$s7Planner9TileCacheC6refillyyF` has each name after its length, and a letter after a type's
/// name. The first name after the types is the function's, and its parameters follow.
fn swift(symbol: &str) -> Option<Vec<&str>> {
    let mut rest = symbol.strip_prefix("$s")?;
    let mut parts = vec![];
    match rest.as_bytes().first()? {
        b'1'..=b'9' => parts.push(counted(&mut rest)?),
        // The standard library and its common types have abbreviations.
        first => {
            rest = rest.get(if *first == b'S' { 2 } else { 1 }..)?;
            parts.push("Swift");
        }
    }
    while let Some(name) = counted(&mut rest) {
        parts.push(name);
        let Some(after_type) = rest.strip_prefix(['C', 'V', 'O', 'P']) else { break };
        rest = after_type;
    }
    if parts.len() == 1 {
        parts.push(symbol);
    }
    Some(parts)
}

/// Takes `6refill` from the start of the text. A length that starts with 0 refers to earlier words.
fn counted<'a>(text: &mut &'a str) -> Option<&'a str> {
    let digits = text.bytes().take_while(u8::is_ascii_digit).count();
    let length = text[..digits].parse().ok().filter(|_| !text.starts_with('0'))?;
    let (name, rest) = text[digits..].split_at_checked(length)?;
    *text = rest;
    Some(name)
}
