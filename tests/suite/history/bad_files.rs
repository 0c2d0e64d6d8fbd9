use xxhash_rust::xxh3::xxh3_64;

use super::*;

/// A running game, and a disk with its "save" and its "recording".
fn with_files() -> (TestGame, Disk) {
    let disk = Disk::default();
    let mut game = pond(1, &disk);
    world(&mut game).record("recording").unwrap();
    pond::play_until(&mut game, 80);
    world(&mut game).save("save").unwrap();
    world(&mut game).stop_recording().unwrap();
    pond::play_until(&mut game, 105);
    (game, disk)
}

/// Loads the bytes, which must be refused with the game and the file untouched.
#[track_caller]
fn refused(game: &mut TestGame, disk: &Disk, bytes: &[u8]) -> FileError {
    let before = game.snapshot();
    disk.put("bad", bytes);
    let Err(HistoryError::File { problem, .. }) = world(game).load("bad") else {
        panic!("it was not refused")
    };
    assert!(game.snapshot() == before && disk.get("bad") == bytes);
    problem
}

#[test]
fn a_save_that_is_cut_off_anywhere_is_refused() {
    let (mut game, disk) = with_files();
    let save = disk.get("save");
    assert!(matches!(refused(&mut game, &disk, &[]), FileError::Empty));
    for length in 1..save.len() {
        assert!(
            matches!(refused(&mut game, &disk, &save[..length]), FileError::CutOff(_)),
            "{length}"
        );
    }
}

#[test]
fn any_flipped_bit_is_noticed() {
    let (mut game, disk) = with_files();
    for mut bytes in ["save", "recording"].map(|name| disk.get(name)) {
        for index in 0..bytes.len() {
            bytes[index] ^= 1 << (index % 8);
            let problem = refused(&mut game, &disk, &bytes);
            assert!(
                index < 12 || matches!(problem, FileError::Damaged(at) if at as usize <= index),
                "{index}: {problem}"
            );
            bytes[index] ^= 1 << (index % 8);
        }
    }
}

#[test]
fn a_recording_that_a_crash_has_cut_off_opens_up_to_its_last_whole_step() {
    let (mut game, disk) = with_files();
    let recording = disk.get("recording");
    let steps = (0..recording.len()).step_by(5).filter_map(|length| {
        disk.put("torn", &recording[..length]);
        world(&mut game).load("torn").ok().map(|loaded| loaded.step)
    });
    let mut steps: Vec<_> = steps.collect();
    steps.dedup();
    assert_eq!(steps, (0..=80).collect::<Vec<_>>());
}

#[test]
fn foreign_newer_and_padded_files_are_refused_by_name() {
    let (mut game, disk) = with_files();
    let mut save = disk.get("save");
    assert!(matches!(refused(&mut game, &disk, b"\x89PNG\r\n\x1a\n...."), FileError::Foreign));
    assert!(matches!(
        refused(&mut game, &disk, &[&save[..], b"more"].concat()),
        FileError::Damaged(_)
    ));
    save[8] = 2;
    assert_eq!(
        refused(&mut game, &disk, &save).to_string(),
        "it is in format 2, and this build reads formats up to 1. Update the game."
    );
}

fn chunk(kind: u8, length: u32, payload: &[u8]) -> Vec<u8> {
    let head = [&[kind][..], &length.to_le_bytes()].concat();
    [&head[..], &xxh3_64(&head).to_le_bytes()[..2], payload, &xxh3_64(payload).to_le_bytes()[..4]]
        .concat()
}

#[test]
fn an_absurdly_large_file_is_refused_without_being_read() {
    let (save, folder) = (with_files().1.get("save"), tempfile::tempdir().unwrap());
    let (mut game, path) = (TestGame::new(1, pond::plugin), folder.path().join("huge"));
    for (start, expected) in [
        (vec![], "no Troupe save"),
        (save[..12].to_vec(), "damaged at byte 12"),
        ([&save[..12], &chunk(b'H', u32::MAX, &[])].concat(), "larger than 1024 MiB"),
    ] {
        // Sparse, so that it takes no room. Reading all of it would take minutes.
        std::fs::write(&path, start).unwrap();
        std::fs::File::options()
            .write(true)
            .open(&path)
            .unwrap()
            .set_len(if cfg!(unix) { 1 << 38 } else { 1 << 20 })
            .unwrap();
        let error = world(&mut game).load(&path).unwrap_err().to_string();
        assert!(error.contains(expected), "{error}");
    }
}

#[test]
fn a_full_disk_or_a_closed_folder_loses_no_earlier_save() {
    let (mut game, disk) = with_files();
    let earlier = disk.get("save");
    for (room, is_read_only) in [(Some(0), false), (Some(300), false), (None, true)] {
        (*disk.room.lock().unwrap(), *disk.is_read_only.lock().unwrap()) = (room, is_read_only);
        let error = world(&mut game).save("save").unwrap_err().to_string();
        assert!(error.starts_with("save: cannot write it: "), "{error}");
        assert!(world(&mut game).record("save").is_err());
        assert_eq!((disk.get("save"), disk.names().as_str()), (earlier.clone(), "recording save"));
    }
}

#[test]
fn a_recording_that_runs_out_of_room_says_so_and_keeps_what_it_has() {
    let (mut game, disk) = with_files();
    world(&mut game).record("short").unwrap();
    *disk.room.lock().unwrap() = Some(100);
    let errors = text_of(&(0..30).flat_map(|_| game.try_frame()).collect::<Vec<_>>());
    assert!(
        errors.starts_with("error: the recording has stopped: short: cannot write it"),
        "{errors}"
    );
    assert!(world(&mut game).load("short").unwrap().step > 105);
}

/// Checksums stop random damage at the door, so this damages chunks and then signs them again.
#[test]
fn fuzzed_chunks_are_loaded_or_refused_and_never_panic() {
    let (mut game, disk) = with_files();
    let mut dice = <Stream as bevy_troupe::referee::rand::SeedableRng>::seed_from_u64(1);
    let originals = ["save", "recording"].map(|name| {
        let (bytes, mut at, mut chunks) = (disk.get(name), 12, Vec::new());
        while at < bytes.len() {
            let length = u32::from_le_bytes(bytes[at + 1..at + 5].try_into().unwrap()) as usize;
            chunks.push((bytes[at], bytes[at + 7..at + 7 + length].to_vec()));
            at += 11 + length;
        }
        (bytes[..12].to_vec(), chunks)
    });
    let rounds = std::env::var("FUZZ_ROUNDS").map_or(6000, |rounds| rounds.parse().unwrap());
    let mut outcomes = [0, 0];
    for round in 0..rounds {
        let (mut bytes, mut chunks) = originals[usize::from(round % 4 == 0)].clone();
        for _ in 0..dice.random_range(1..4) {
            let (which, other) =
                (dice.random_range(0..chunks.len()), dice.random_range(0..chunks.len()));
            let payload = &mut chunks[which].1;
            let at = dice.random_range(0..=payload.len());
            match dice.random_range(0..12) {
                0 => chunks.swap(which, other),
                1 => chunks.truncate(which + 1),
                2 => payload.truncate(at),
                3 => {
                    _ = payload
                        .splice(at..at, [[0xff, 17, 16].choose(&mut dice).copied().unwrap(); 300])
                }
                4 => _ = payload.splice(at..at, [0xff; 9]),
                _ => _ = payload.splice(at..payload.len().min(at + 1), [dice.random()]),
            }
        }
        bytes.extend(
            chunks.iter().flat_map(|(kind, payload)| chunk(*kind, payload.len() as u32, payload)),
        );
        disk.put("fuzzed", &bytes);
        let before = game.snapshot();
        let is_loaded = world(&mut game).load("fuzzed").is_ok();
        assert!(is_loaded || game.snapshot() == before, "round {round}");
        outcomes[usize::from(is_loaded)] += 1;
    }
    assert!(outcomes.iter().all(|&count| count > rounds / 50), "{outcomes:?}");
}
