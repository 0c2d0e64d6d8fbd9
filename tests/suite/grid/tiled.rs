//! Tiled and REXPaint files.

use std::{io::Write, path::Path};

use base64::{Engine, prelude::BASE64_STANDARD};
use bevy_troupe::{
    grid::MapError,
    levels::{MapAsset, MapAssetPlugin},
};
use flate2::{
    Compression,
    write::{GzEncoder, ZlibEncoder},
};

use super::*;

const TILESET: &str = r#"<tileset name="set" tilewidth="8" tileheight="8" tilecount="4" columns="4">
  <image source="missing.png" width="32" height="8"/>
  <tile id="1"><properties><property name="Solid" type="bool" value="true"/></properties></tile>
  <tile id="2" type="Closed Door"/>
  <tile id="3"><properties><property name="cost" type="int" value="7"/></properties></tile>
</tileset>"#;
const TILES: [u32; 6] = [5, 6 | 1 << 31, 7, 8, 0, 5];

fn tmx(attributes: &str, layers: &str) -> String {
    format!(
        r#"<map version="1.10" {attributes} orientation="orthogonal" width="3" height="2" tilewidth="8" tileheight="8">
<tileset firstgid="5" source="../sets/set.tsx"/>
{layers}
</map>"#
    )
}

fn layer(name: &str, data: &str) -> String {
    format!(r#"<layer name="{name}" width="3" height="2">{data}</layer>"#)
}

fn csv(tiles: &[u32]) -> String {
    format!(
        "<data encoding=\"csv\">\n{}\n</data>",
        tiles.iter().map(u32::to_string).collect::<Vec<_>>().join(",\n")
    )
}

fn gzip(bytes: &[u8]) -> Vec<u8> {
    let mut packer = GzEncoder::new(Vec::new(), Compression::fast());
    packer.write_all(bytes).unwrap();
    packer.finish().unwrap()
}

fn packed(compression: &str, bytes: &[u8]) -> String {
    format!(r#"<data encoding="base64" {compression}> {} </data>"#, BASE64_STANDARD.encode(bytes))
}

fn read(name: &str, bytes: impl AsRef<[u8]>) -> Result<MapFile, MapError> {
    MapFile::read_with(Path::new(name), &legend(), |path| {
        match path.file_name().unwrap().to_str().unwrap() {
            "set.tsx" => Ok(TILESET.into()),
            "loop.tx" => Ok(r#"<template><object template="loop.tx"/></template>"#.into()),
            file if file == name => Ok(bytes.as_ref().to_vec()),
            _ => Err(std::io::ErrorKind::NotFound.into()),
        }
    })
}

fn picture(map: &MapFile) -> String {
    let character = |cell| match map.grid.get(cell).unwrap() {
        Terrain { walkable: false, transparent, .. } => {
            if *transparent {
                '='
            } else {
                '#'
            }
        }
        Terrain { transparent: false, .. } => '+',
        Terrain { cost, .. } => char::from(b'0' + cost),
    };
    map.grid.cells().map(character).collect()
}

#[test]
fn every_encoding_gives_the_same_tiles_and_terrain() {
    let bytes = TILES.map(u32::to_le_bytes).concat();
    let mut zlib = ZlibEncoder::new(Vec::new(), Compression::fast());
    zlib.write_all(&bytes).unwrap();
    // A frame of one block that is stored as it is.
    let zstd = [&[0x28, 0xb5, 0x2f, 0xfd, 0x20, 24, 24 << 3 | 1, 0, 0], &bytes[..]].concat();
    let elements: String = TILES
        .iter()
        .map(|tile| format!(r#"<tile gid="{tile}"/>"#).replace(r#" gid="0""#, ""))
        .collect();
    for data in [
        csv(&TILES),
        format!("<data>{elements}</data>"),
        packed("", &bytes),
        packed(r#"compression="gzip""#, &gzip(&bytes)),
        packed(r#"compression="zlib""#, &zlib.finish().unwrap()),
        packed(r#"compression="zstd""#, &zstd),
    ] {
        let text = tmx("", &layer("ground", &data));
        let map = read("a.tmx", &text).unwrap();
        assert_eq!(
            (picture(&map), &map.layers[0].tiles[..], map.layers[0].nonempty),
            ("1#+711".to_owned(), &TILES[..], 5)
        );
        assert_eq!(
            read("a.tmx", text.replace("set.tsx\"/>", "set.tsx\">\n</tileset>")).unwrap(),
            map
        );
        assert_eq!(
            read("A.TMX", format!("\u{feff}{}\r\n", text.replace('\n', "\r\n"))).unwrap(),
            map
        );
    }
}

#[test]
fn layers_groups_and_objects_say_what_is_a_wall_and_who_stands_where() {
    let glass = r#"<properties><property name="opaque" value="False"/></properties>"#;
    let layers = [
        layer("Walls", &csv(&[5, 5, 0, 0, 0, 0])),
        format!(r#"<group name="collision">{glass}{}</group>"#, layer("panes", &csv(&[0, 5, 0, 0, 0, 0]))),
        layer("flowers", &csv(&[5; 6])),
        r#"<objectgroup name="obstacles"><object id="1" x="7" y="7" width="10" height="9"/></objectgroup>
           <objectgroup name="cast" offsetx="8"><object id="2" name="HERO" gid="5" x="8" y="8" width="8" height="8"/>
           <object id="3" name="Ann" type="trader" x="-3" y="12"><point/></object></objectgroup>"#.to_owned(),
    ];
    let map = read("a.tmx", tmx("", &layers.concat())).unwrap();
    assert_eq!(
        (picture(&map), &map.marks[..]),
        ("#=11#1".to_owned(), &[('@', IVec2::new(2, 0))][..])
    );
    let trader = map.spawns.iter().find(|spawn| spawn.class == "trader").unwrap();
    assert_eq!((&*trader.name, trader.cell), ("Ann", IVec2::new(0, 1)));
}

#[test]
fn objects_of_any_shape_make_walls_and_an_image_or_a_price_does_no_harm() {
    for (object, expected) in [
        (r#"x="0" y="0"><polygon points="0,0 26,0 0,17"/>"#, "##1#11"),
        (r#"x="1" y="12"><polyline points="0,0 12,0 12,-10"/>"#, "1#1##1"),
        (r#"x="0" y="8" width="16" height="2">"#, "111##1"),
        (r#"x="24" y="0" width="16" height="8" rotation="90">"#, "11#11#"),
        (r#"x="0" y="0" width="16" height="16"><ellipse/>"#, "##1##1"),
    ] {
        let others = r#"<imagelayer><image source="b.png"/></imagelayer>
            <objectgroup><object x="0" y="0" width="24" height="16"><properties><property name="cost" value="500"/></properties></object></objectgroup>"#;
        let text = tmx(
            "",
            &format!(
                r#"{others}<objectgroup name="Collision"><object {object}</object></objectgroup>"#
            ),
        );
        assert_eq!(picture(&read("a.tmx", text).unwrap()), expected, "{object}");
    }
}

#[test]
fn a_tilesets_class_holds_for_its_tiles_unless_they_say_otherwise() {
    let walls = r#"<tileset firstgid="9" name="b" class="Walls" tilewidth="8" tileheight="8" tilecount="4" columns="4">
        <image source="missing.png" width="32" height="8"/>
        <tile id="1" type="closed door"/>
        <tile id="2"><properties><property name="solid" type="bool" value="false"/></properties></tile>
        </tileset>"#;
    let pillar =
        r#"<objectgroup><object id="1" gid="9" x="16" y="16" width="8" height="8"/></objectgroup>"#;
    let layers = [walls, &layer("floor", &csv(&[9, 10, 11, 12, 5, 5])), pillar].concat();
    let map = read("a.tmx", tmx("", &layers)).unwrap();
    assert_eq!((&*picture(&map), &*map.spawns[0].class), ("#+1#1#", "Walls"));
}

#[test]
fn an_infinite_map_is_cut_to_its_tiles() {
    let chunks = r#"<data encoding="csv"><chunk x="-18" y="40" width="2" height="1">0,6</chunk>
        <chunk x="-16" y="41" width="2" height="1">8,0</chunk></data>"#;
    let hero = r#"<objectgroup><object id="1" name="@" x="-124" y="322"/></objectgroup>"#;
    let map = read("a.tmx", tmx(r#"infinite="1""#, &(layer("ground", chunks) + hero))).unwrap();
    assert_eq!((picture(&map), &map.marks[..]), ("#117".to_owned(), &[('@', IVec2::X)][..]));
}

#[test]
fn what_cannot_be_read_is_refused_by_name_and_quickly() {
    let (ground, bomb) = (layer("ground", &csv(&TILES)), gzip(&vec![0; 20 << 20]));
    let good = tmx("", &ground);
    for (text, words) in [
        (good.replace("orthogonal", "isometric"), "a.tmx:1:1: isometric maps are not supported"),
        (good.replace("orthogonal", "hexagonal"), "hexagonal maps"),
        (good.replace("\"3\"", "\"9000\""), "each side must be from 1 to 8192"),
        (good.replace("\"3\"", "\"8000\"").replace("\"2\"", "\"8000\""), "over 16777216 cells"),
        (good.replace("set.tsx", "lost.tsx"), "lost.tsx: cannot read it"),
        (good.replace("set.tsx", "set.tsj"), "set.tsj: JSON is not supported"),
        (good[..good.len() - 9].to_owned(), "no whole Tiled map"),
        (tmx("", &layer("a", &csv(&TILES[1..]))), "fewer tiles than its 6 cells"),
        (tmx("", &layer("a", &csv(&[2; 6]))), "the tile 2 is in no tileset"),
        (tmx("", &layer("a", &packed(r#"compression="gzip""#, &bomb))), "more tiles than"),
        (tmx("", &"<group>".repeat(100_000)), "nested over 64 deep"),
        (
            tmx("", r#"<objectgroup><object template="loop.tx"/></objectgroup>"#),
            "cannot use a template",
        ),
        (
            tmx("", r#"<objectgroup><object id="9" name="hero" x="99" y="0"/></objectgroup>"#),
            "the object 9 is outside",
        ),
        (
            tmx("", &layer("a", r#"<properties><property name="cost" value="300"/></properties>"#)),
            "from 1 to 255",
        ),
    ] {
        let error = read("a.tmx", text).unwrap_err().to_string();
        assert!(error.contains(words) && error.ends_with('.'), "{error}");
    }
    assert!(read("a.tmj", "{}").unwrap_err().to_string().contains("Export the map as `.tmx`"));
}

/// Two layers of 2 by 2 cells, column by column. The upper one covers only the first.
fn xp() -> Vec<u8> {
    let cell = |glyph: u32, paper: [u8; 3]| [&glyph.to_le_bytes()[..], &[200; 3], &paper].concat();
    let numbers = |numbers: [i32; 2]| numbers.map(i32::to_le_bytes).concat();
    let lower = [35, 205, 43, 120].map(|glyph| cell(glyph, [0; 3])).concat();
    let upper = [cell(64, [0; 3]), cell(32, [255, 0, 255]).repeat(3)].concat();
    [numbers([-1, 2]), numbers([2, 2]), lower, numbers([2, 2]), upper].concat()
}

#[test]
fn a_rexpaint_map_shows_its_top_layer_through_the_legend() {
    let map = read("a.xp", gzip(&xp())).unwrap();
    assert_eq!((picture(&map), &map.marks[..]), ("1+#1".to_owned(), &[('@', IVec2::ZERO)][..]));
    assert_eq!((&map.layers[0].tiles[..], map.layers[1].nonempty), (&[35, 43, 205, 120][..], 1));
    assert!(
        read("a.xp", gzip(&xp()[..90])).unwrap_err().to_string().contains("no whole REXPaint file")
    );
}

proptest! {
    #![proptest_config(cases(2000))]

    #[test]
    fn a_damaged_file_is_read_or_refused_with_words(edits in vec((any::<Index>(), any::<Index>()), 1..4), kind in 0..3) {
        let chunk = r#"<data encoding="csv"><chunk x="-2" y="4" width="2" height="1">7,6</chunk></data>"#;
        let objects = r#"<objectgroup name="walls"><object id="1" gid="5" x="1" y="9" width="10" height="9"/></objectgroup>"#;
        let mut bytes = match kind {
            0 => xp(),
            1 => tmx("", &(layer("a", &csv(&TILES)) + objects)).into(),
            _ => tmx(r#"infinite="1""#, &layer("a", chunk)).into(),
        };
        edits.into_iter().for_each(|(at, byte)| *at.get_mut(&mut bytes) = *byte.get(b"0129-<>/\" a\x1b\xff"));
        if let Err(error) = if kind == 0 { read("a.xp", gzip(&bytes)) } else { read("a.tmx", bytes) } {
            prop_assert!(error.to_string().ends_with('.') && !error.to_string().contains(char::is_control), "{:?}", error);
        }
    }
}

#[test]
fn an_accent_matches_whether_it_is_part_of_its_letter_or_follows_it() {
    let spellings = ["H\u{e9}ros", "he\u{301}ros"];
    for (known, written) in spellings.into_iter().flat_map(|one| spellings.map(|two| (one, two))) {
        let legend = legend().with_name(known, '@').with('%', Terrain::wall(known));
        let hero = format!(r#"<objectgroup><object name="{written}" x="9" y="9"/></objectgroup>"#);
        let text = tmx("", &(layer(written, &csv(&[5, 0, 0, 0, 0, 0])) + &hero));
        let map = MapFile::read_with(Path::new("a.tmx"), &legend, |path| {
            Ok(if path.ends_with("a.tmx") { text.clone().into() } else { TILESET.into() })
        });
        let map = map.unwrap();
        assert_eq!(map.marks, [('@', IVec2::ONE)]);
        assert_eq!(map.grid.get(IVec2::ZERO).unwrap().name, known);
    }
}

#[test]
fn the_asset_server_loads_a_map_with_its_tileset_and_survivor_plays_on_it() {
    let folder = tempfile::tempdir().unwrap();
    let hero = r#"<objectgroup><object id="1" name="Player" x="1" y="1"/><object id="2" type="Zombie" x="17" y="9"/></objectgroup>"#;
    let text = tmx("", &(layer("ground", &csv(&TILES)) + hero));
    for (name, bytes) in [
        ("maps/a.tmx", text.into()),
        ("sets/set.tsx", TILESET.into()),
        ("maps/b.txt", "#.".into()),
        ("maps/c.xp", gzip(&xp())),
    ] {
        std::fs::create_dir_all(folder.path().join(name).parent().unwrap()).unwrap();
        std::fs::write::<_, Vec<u8>>(folder.path().join(name), bytes).unwrap();
    }
    let mut app = plain_app();
    app.add_plugins((
        AssetPlugin { file_path: folder.path().display().to_string(), ..default() },
        MapAssetPlugin(legend()),
    ));
    let server = app.world().resource::<AssetServer>().clone();
    for (name, expected) in [("maps/a.tmx", "1#+711"), ("maps/b.txt", "#1")] {
        let handle = server.load::<MapAsset>(name);
        while !server.is_loaded(&handle) && !server.load_state(&handle).is_failed() {
            app.update();
        }
        assert_eq!(
            picture(app.world().resource::<Assets<MapAsset>>().get(&handle).unwrap()),
            expected
        );
    }
    for (name, entities) in [("maps/a.tmx", 2), ("maps/c.xp", 1)] {
        let report = crate::cli::headless(&format!(
            "--seed 1 --steps 0 --map {}",
            folder.path().join(name).display()
        ));
        assert_eq!(report["entities"], entities);
    }
}

#[test]
fn hand_edits_are_read_as_meant_or_refused() {
    let clean = tmx("", &layer("ground", &csv(&TILES)));
    assert_eq!(read("a.tmx", clean.replace("../sets/", r"..\sets\")), read("a.tmx", &clean));
    assert!(read("a.tmx", clean.replace("8,\n0", "8,\n0 5")).is_err());
    assert!(read("a.tmx", "").unwrap_err().to_string().contains("it is empty"));

    let legend = Legend::default().with('~', Terrain::wall("Étang"));
    let text = tmx("", &layer("étang", &csv(&[5; 6])));
    let files = |path: &Path| Ok(if path.ends_with("a.tmx") { &*text } else { TILESET }.into());
    assert_eq!(picture(&MapFile::read_with(Path::new("a.tmx"), &legend, files).unwrap()), "######");
}
