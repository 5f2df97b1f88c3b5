//! Go's names, such as `github.com/acme/shop/cart.(*Cart[go.shape.int]).Add.func1`.

/// Each is followed by a number.
const CLOSURE_ENDINGS: [&str; 4] = [".func", ".gowrap", ".deferwrap", "-range"];

pub(crate) fn is_go_file(file: &str) -> bool {
    file.ends_with(".go") || (file.ends_with(".s") && file.contains("runtime/"))
}

/// The import path, which ends at the first dot after its last slash.
pub(crate) fn go_package(name: &str) -> &str {
    let path = name.split(['[', '(']).next().unwrap_or(name);
    let folder = path.rfind('/').unwrap_or(0);
    &path[..path[folder..].find('.').map_or(path.len(), |dot| folder + dot)]
}

/// Without the package's folders and the type arguments: `cart.(*Cart).Add.func1`.
pub(super) fn short_form(name: &str) -> String {
    let package = go_package(name);
    let mut folders = package.rsplit('/');
    let last = folders.next().unwrap_or(package);
    // A major version is no part of the package's name.
    let is_version = last.strip_prefix('v').is_some_and(crate::text::is_digits);
    let mut short = folders.next().filter(|_| is_version).unwrap_or(last).replace("%2e", ".");
    let mut depth = 0usize;
    for c in name[package.len()..].chars() {
        match c {
            '[' => depth += 1,
            ']' if depth > 0 => depth -= 1,
            _ if depth == 0 => short.push(c),
            _ => {}
        }
    }
    short
}

/// Where the closure's part of a short form starts.
pub(super) fn closure_start(name: &str) -> Option<usize> {
    let starts = CLOSURE_ENDINGS.iter().flat_map(|ending| name.match_indices(ending));
    let is_numbered = |&(at, ending): &(usize, &str)| {
        name[at + ending.len()..].starts_with(|c: char| c.is_ascii_digit())
    };
    // Only what follows a function's own name counts.
    starts.filter(is_numbered).map(|(at, _)| at).filter(|&at| name[..at].contains('.')).min()
}

#[cfg(test)]
mod tests {
    use crate::symbol::ShortName;

    #[test]
    fn names_lose_their_folders_and_type_arguments() {
        for (name, short, function) in [
            ("main.main", "main.main", "main.main"),
            ("net/http.(*conn).serve.func1.2", "http.(*conn).serve.func1.2", "http.(*conn).serve"),
            (
                "a.io/b/v5.Map[go.shape.struct { X a.io/c.T; Y [2]int }].Put",
                "b.Map.Put",
                "b.Map.Put",
            ),
            ("gopkg.in/yaml%2ev3.Load.gowrap1", "yaml.v3.Load.gowrap1", "yaml.v3.Load"),
            ("main.func2", "main.func2", "main.func2"),
            ("main.cold", "main.cold", "main.cold"),
        ] {
            let name = ShortName::in_file(name, "x.go");
            assert_eq!((&*name.path(), name.function_name()), (short, Some(function)));
        }
    }
}
