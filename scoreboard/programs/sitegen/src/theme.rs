use bumpalo::Bump;

pub struct Theme {
    sidebar: String,
}

impl Theme {
    pub fn new(titles: &[&str]) -> Self {
        Self { sidebar: titles.iter().map(|title| format!("<li><a>{title}</a></li>")).collect() }
    }

    #[inline(never)]
    pub fn expand<'a>(&self, bump: &'a Bump, title: &'a str) -> [&'a str; 2] {
        let navigation = bump.alloc_str(&self.sidebar); // HOLDER: Theme::expand
        [title, navigation]
    }
}

pub fn load_fonts() -> Vec<Vec<u8>> {
    (1..=4).map(|weight| vec![weight; 90_000]).collect()
}
