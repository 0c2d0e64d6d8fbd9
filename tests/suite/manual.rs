//! What the doctests cannot check.

use std::{fs, path::Path};

const SOKOBAN: &str = include_str!("../../examples/sokoban.rs");

#[test]
fn the_tutorial_quotes_its_example_which_is_short() {
    let blocks = include_str!("../../docs/tutorial.md").split("```rust,ignore\n").skip(1);
    let quotes: Vec<_> = blocks.filter_map(|block| block.split("```").next()).collect();
    assert!(quotes.len() > 5 && SOKOBAN.lines().count() < 200);
    quotes.iter().for_each(|quote| assert!(SOKOBAN.contains(quote), "{quote}"));
}

#[test]
fn every_link_leads_to_a_file_and_a_heading() {
    let root = Path::new(env!("CARGO_MANIFEST_DIR"));
    let pages = [root, &root.join("docs")].map(|folder| folder.read_dir().unwrap());
    let pages = pages.into_iter().flatten().map(|entry| entry.unwrap().path());
    for page in pages.filter(|path| path.extension().is_some_and(|ending| ending == "md")) {
        let text = fs::read_to_string(&page).unwrap();
        let links = text.split("](").skip(1).filter_map(|rest| rest.split(')').next());
        for link in links.filter(|link| !link.starts_with("https:")) {
            let (file, anchor) = link.split_once('#').unwrap_or((link, ""));
            let target = if file.is_empty() { page.clone() } else { page.with_file_name(file) };
            let has_heading = || {
                let slug = |line: &str| {
                    line.trim_start_matches(['#', ' '])
                        .to_lowercase()
                        .replace(' ', "-")
                        .replace(['\'', ','], "")
                };
                fs::read_to_string(&target)
                    .unwrap()
                    .lines()
                    .any(|line| line.starts_with('#') && slug(line) == anchor)
            };
            assert!(target.exists() && (anchor.is_empty() || has_heading()), "{page:?}: {link}");
        }
    }
}
