use bumpalo::Bump;
use smallvec::SmallVec;

pub fn read_posts(count: usize) -> Vec<String> {
    let body = "The tide was out, so we walked along the sea wall. ".repeat(30);
    (0..count).map(|n| [&format!("# Field notes, day {n}\n"), body.as_str()].concat()).collect()
}

pub fn title<'a>(bump: &'a Bump, post: &str) -> &'a str {
    bump.alloc_str(post.lines().next().unwrap_or("").trim_start_matches("# "))
}

/// Where the words of each post end.
pub fn search_index(posts: &[String]) -> Vec<SmallVec<[u16; 8]>> {
    let ends = |post: &String| post.match_indices(' ').map(|(at, _)| at as u16).collect();
    posts.iter().map(ends).collect()
}
