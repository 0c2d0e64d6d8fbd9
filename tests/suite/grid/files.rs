use super::*;

const TEXT: &str = "###\n.@é\n###\n";
const MOVING_AI: &str = "type octile\nheight 2\nwidth 4\nmap\n.G@O\nTSW.\n";

fn parse(text: &str) -> Result<MapFile, String> {
    let legend =
        Legend::default().with_mark('@', Terrain::floor("floor")).with('é', Terrain::floor("moss"));
    MapFile::parse(text, &legend).map_err(|error| error.to_string())
}

fn names(map: &MapFile) -> String {
    map.grid.cells().map(|cell| &*map.grid.get(cell).unwrap().name).collect::<Vec<_>>().join(" ")
}

#[test]
fn a_text_map_has_terrain_and_marks() {
    let map = parse(TEXT).unwrap();
    assert_eq!(names(&map), "wall wall wall floor floor moss wall wall wall");
    assert_eq!(map.marks, [('@', IVec2::ONE)]);
}

#[test]
fn a_moving_ai_map_has_its_own_legend() {
    let map = parse(MOVING_AI).unwrap();
    assert_eq!(
        (names(&map).as_str(), map.marks.len()),
        ("floor floor wall wall tree swamp water floor", 0)
    );
}

#[test]
fn maps_read_the_same_however_they_were_saved() {
    for clean in [TEXT, MOVING_AI] {
        let variants = [
            clean.replace('\n', "\r\n"),
            clean.replace('\n', "\r"),
            clean.replace('\n', " \t\n    "),
            format!("\u{feff}{clean}"),
            format!("\n \n{clean}\n\n"),
            clean.trim_end().to_owned(),
            clean.replace(
                "type octile\nheight 2\nwidth 4\nmap",
                "Type  Octile\nWIDTH 4\nHeight\t2\n\nMAP",
            ),
        ];
        variants.iter().for_each(|variant| assert_eq!(parse(variant), parse(clean), "{variant:?}"));
    }
}

#[test]
fn spaces_are_cells_if_the_legend_says_so() {
    let map =
        MapFile::parse(" # \n   \n", &Legend::default().with(' ', Terrain::floor("air"))).unwrap();
    assert_eq!(names(&map), "air wall air air air air");
    let ragged =
        MapFile::parse("#\n  #", &Legend::default().with(' ', Terrain::floor("air"))).unwrap();
    assert_eq!(names(&ragged), "wall air air air air wall");
}

#[test]
fn errors_name_the_place_and_the_cure() {
    for (text, expected) in [
        (" \n\n", "the map is empty. Write one line for each row of cells."),
        (
            "\n###\n##\n",
            "line 3, column 3: this row has 2 cells, but the map is 3 wide. Make all rows equally long.",
        ),
        ("###\n\n###", "line 2, column 1: this line is blank."),
        ("  ###\n###\n  ###", "line 2, column 1: this row is indented differently"),
        ("<?xml version", "this is XML."),
        (
            "##\n #\u{1b}",
            r"line 2, column 3: '\u{1b}' stands for nothing. Use one of '#' '.' '@' 'é'.",
        ),
        (
            &"#".repeat(9000),
            "a map of 9000 by 1 cells is not possible: each side must be from 1 to 8192.",
        ),
        (
            &MOVING_AI.replace("height 2", "height 3"),
            "line 6, column 1: the header says height 3, but 2 rows follow.",
        ),
        (&MOVING_AI.replace("width 4", "width 5"), "line 5, column 5: this row has 4 cells"),
        (
            &MOVING_AI.replace("width 4", "width 99999999999"),
            "line 3, column 1: the width must be a number from 1 to 8192.",
        ),
        (
            &MOVING_AI.replace("octile", "hex"),
            "line 1, column 1: only maps of `type octile` can be read.",
        ),
        ("type octile\nheight 1", "a Moving AI map begins with the four lines"),
    ] {
        let error = parse(text).unwrap_err();
        assert!(error.starts_with(expected), "{error}");
    }
}

proptest! {
    #![proptest_config(cases(300))]

    #[test]
    fn a_damaged_map_is_read_or_refused_with_words(edits in vec((any::<Index>(), any::<char>()), 1..4), is_text in any::<bool>()) {
        let mut text: Vec<char> = if is_text { TEXT } else { MOVING_AI }.chars().collect();
        edits.into_iter().for_each(|(at, character)| *at.get_mut(&mut text) = character);
        match parse(&String::from_iter(text)) {
            Ok(map) => prop_assert!(map.grid.cells().all(|cell| map.grid.get(cell).is_some())),
            Err(error) => prop_assert!(error.ends_with('.') && !error.contains(char::is_control), "{:?}", error),
        }
    }
}
