use super::*;

const CHAINS: &str = "// Two chains.\n[\n  (name: \"one\", modules: [\n    (name: \"a\", state: off),\n    (name: \"b\", fallback: \"a\", timeout: 1),\n  ]),\n  (name: \"two\", modules: [(name: \"b\", state: paused)]),\n]\n";

fn with_chains(text: &str) -> Result<TestGame, String> {
    let chains = Chains::parse("my.ron", text).map_err(|error| error.to_string())?;
    let build = move |app: &mut App| {
        _ = app
            .set_chains(chains.clone())
            .add_module("a", |_: &mut App| {})
            .add_module("b", |_: &mut App| {})
    };
    TestGame::try_new(1, build).map_err(|errors| errors[0].problem.clone())
}

#[test]
fn a_chain_sets_states_timeouts_and_fallbacks_however_it_was_saved() {
    for text in [
        CHAINS.to_owned(),
        format!("\u{feff}{}", CHAINS.replace('\n', "\r\n\r\n")),
        CHAINS.replace('\n', "\r").replace("off", "Off"),
    ] {
        let mut game = with_chains(&text).unwrap();
        let states = |game: &TestGame| {
            ["a", "b"].map(|name| game.resource::<Modules>().state(name).unwrap())
        };
        assert_eq!(states(game.start_chain("one")), [Off, On]);
        (0..61).for_each(|_| _ = game.frame());
        assert_eq!(states(&game), [On, Off]);
        assert_eq!(states(game.start_chain("two")), [On, Paused]);
    }
}

#[test]
fn a_bad_chain_file_is_refused_with_its_line_and_column() {
    for (from, to, expected) in [
        ("state: off", "state: of", "my.ron:4:24: in `state`: Unexpected variant named `of`"),
        (
            "state: off",
            "state: failed",
            "my.ron:4:24: in `state`: A state is `on`, `off` or `paused`",
        ),
        ("state: off", "stat: off", "my.ron:4:17: Unexpected field named `stat`"),
        (
            "timeout: 1",
            "timeout: -1",
            "my.ron:5:41: in `timeout`: A timeout is a number of seconds",
        ),
        ("off),", "off)", "my.ron:5:5: Expected comma"),
        (
            "fallback: \"a\"",
            "fallback: \"aa\"",
            "my.ron:5:27: there is no module named \"aa\". Did you mean \"a\"?",
        ),
        (
            "(name: \"b\", state",
            "(name: \"c\", state",
            "my.ron:7:34: there is no module named \"c\"",
        ),
        ("(name: \"b\", fall", "(name: \"a\", fall", "my.ron:5:12: \"a\" is listed twice"),
        ("\"two\"", "\"one\"", "my.ron:7:10: \"one\" is listed twice"),
        (CHAINS, "", "my.ron:1:1: the file is empty"),
    ] {
        let error = with_chains(&CHAINS.replace(from, to)).err().unwrap();
        assert!(error.starts_with(expected), "{error}");
    }
}
