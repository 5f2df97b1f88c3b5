// A static site generator that copies the whole sidebar into each page.
// Shape: bumpalo, with one arena that several stages share.
mod content;
mod theme;

use bumpalo::Bump;

fn main() {
    let bump = Bump::new();
    let posts = content::read_posts(300);
    let index = content::search_index(&posts);
    let fonts = theme::load_fonts();
    let titles: Vec<_> = posts.iter().map(|post| content::title(&bump, post)).collect();
    let theme = theme::Theme::new(&titles);
    let pages: Vec<_> = titles.iter().map(|title| theme.expand(&bump, title)).collect();
    std::hint::black_box((&index, &fonts, &pages));
    println!("{} pages in {} bytes", pages.len(), bump.allocated_bytes());
}
