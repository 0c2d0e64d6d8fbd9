//! Other people's maps, with their answers. They are not part of the project: `MAP_DATA` names a
//! folder that holds `movingai`, `tiled` and `rexpaint`.

use std::path::PathBuf;

use serde_json::Value;

use crate::cli::{example, report_of};

fn folder(name: &str) -> PathBuf {
    PathBuf::from(std::env::var("MAP_DATA").unwrap()).join(name)
}

fn pathfind(folder: &PathBuf, args: &str) -> std::process::Output {
    let output = example("pathfind", args).current_dir(folder).output().unwrap();
    assert!(output.status.success(), "{output:?}");
    output
}

#[test]
#[ignore = "needs the published maps"]
fn every_problem_has_its_published_length() {
    let (folder, mut checked) = (folder("movingai"), 0);
    for entry in std::fs::read_dir(&folder).unwrap().map(Result::unwrap) {
        let name = entry.file_name().into_string().unwrap();
        let Some(map) = name.strip_suffix(".scen") else { continue };
        let ours =
            String::from_utf8(pathfind(&folder, &format!("--map {map} --scen {name}")).stdout)
                .unwrap();
        let published = std::fs::read_to_string(entry.path()).unwrap();
        let published = published.trim_end();
        assert_eq!(ours.lines().count(), published.lines().count() - 1);
        for (ours, problem) in ours.lines().zip(published.lines().skip(1)) {
            let [ours, theirs] = [ours, problem.rsplit('\t').next().unwrap()]
                .map(|length| length.parse::<f64>().unwrap());
            assert!((ours - theirs).abs() <= 1e-5 * theirs, "{problem}: {ours}");
            checked += 1;
        }
    }
    assert!(checked > 0);
}

#[test]
#[ignore = "needs the published maps"]
fn every_tiled_and_rexpaint_file_has_its_published_sums() {
    let tiled = [("nonzero=", "nonempty"), ("gidsum=", "id_sum")];
    for (kind, ending, sums) in
        [("tiled", ".tmx", &tiled[..]), ("rexpaint", ".xp", &[("glyphsum=", "id_sum")])]
    {
        let source = std::fs::read_to_string(folder(kind).join("SOURCE.txt")).unwrap();
        let lines = source
            .lines()
            .filter_map(|line| line.split_once(' ').filter(|(name, _)| name.ends_with(ending)));
        let lines: Vec<_> = lines.collect();
        assert!(!lines.is_empty());
        for (name, facts) in lines {
            let info = report_of(&pathfind(&folder(kind), &format!("--info --map {name}")));
            let numbers = |label: &str| -> Vec<Value> {
                let number = |rest: &str| {
                    rest.split(|c: char| !c.is_ascii_digit()).next().unwrap().parse().unwrap()
                };
                facts.split(label).skip(1).map(number).collect()
            };
            for (label, field) in sums {
                let ours: Vec<_> = info["layers"]
                    .as_array()
                    .unwrap()
                    .iter()
                    .map(|layer| layer[field].clone())
                    .collect();
                assert_eq!(ours, numbers(label), "{name}");
            }
            assert!(numbers("objects=").iter().all(|count| *count == info["objects"]), "{name}");
            assert!(
                facts.contains("infinite")
                    || facts.contains(&format!("{}x{}", info["width"], info["height"])),
                "{name}"
            );
        }
    }
}
