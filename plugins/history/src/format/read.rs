use std::{io::Read, path::Path, sync::Arc};

use bevy::prelude::*;
use serde::de::DeserializeOwned;
use troupe_modules::ModuleState;
use troupe_referee::Snapshot;

use super::{
    CHECKSUMS, END, FORMAT_VERSION, HEADER, Header, KEYFRAME, KeyframeHead, LARGEST_FILE, MAGIC,
    SECTION, STEP, SWITCHES, chunk_head, chunk_tail,
};
use crate::{
    FileError, Store,
    edition::Edition,
    tape::{Keyframe, StepRecord, Switches, Tape},
};

/// A file, with its snapshots migrated.
pub(crate) struct Contents {
    /// Its stretches of play before the last jump.
    pub(crate) earlier: Vec<Tape>,
    pub(crate) last: Tape,
    /// Whether it was made under this build's rules and content, so that its steps can be repeated.
    pub(crate) is_repeatable: bool,
    /// Whether it was closed, and not ended by a crash.
    pub(crate) is_whole: bool,
}

pub(crate) fn read(world: &World, path: &Path) -> Result<Contents, FileError> {
    let mut reader = Reader {
        file: world.resource::<Store>().open(path).map_err(FileError::Read)?,
        start: 0,
        at: 0,
        was_zeros: false,
    };
    reader.preamble()?;
    let header: Header = reader.expect(HEADER).and_then(|payload| reader.value(&payload))?;
    let edition = world.resource::<Edition>();
    edition.admit(&header)?;

    let mut builder =
        Builder { edition, version: header.version, tapes: Vec::new(), switches: Arc::new([]) };
    let is_whole = loop {
        match reader.chunk().and_then(|(kind, payload)| builder.add(kind, &payload, &mut reader)) {
            Ok(END) => break true,
            Ok(_) => {}
            Err(FileError::CutOff(_)) if header.is_recording && !builder.tapes.is_empty() => {
                break false;
            }
            Err(FileError::Damaged(_))
                if header.is_recording && !builder.tapes.is_empty() && reader.ends_in_zeros() =>
            {
                break false;
            }
            Err(error) => return Err(error),
        }
    };
    let ours = Edition::header(world, true);
    let is_repeatable =
        (header.version, header.rules, header.content) == (ours.version, ours.rules, ours.content);
    reader.start = reader.at;
    let has_more = is_whole && !reader.take(1)?.is_empty();
    let last = builder.tapes.pop().filter(|_| !has_more).ok_or(reader.damaged())?;
    Ok(Contents { earlier: builder.tapes, last, is_repeatable, is_whole })
}

struct Builder<'a> {
    edition: &'a Edition,
    version: u32,
    tapes: Vec<Tape>,
    switches: Switches,
}

impl Builder<'_> {
    fn add(&mut self, kind: u8, payload: &[u8], reader: &mut Reader) -> Result<u8, FileError> {
        match (kind, self.tapes.last_mut()) {
            (KEYFRAME, _) => self.add_keyframe(reader.value(payload)?, reader)?,
            (SWITCHES, _) => {
                self.switches = reader.value::<Vec<(String, ModuleState)>>(payload)?.into()
            }
            (STEP, Some(tape)) => {
                let (pulse, inputs): (_, Vec<_>) = reader.value(payload)?;
                tape.push(StepRecord {
                    inputs: inputs.into(),
                    switches: self.switches.clone(),
                    pulse,
                });
            }
            (CHECKSUMS, Some(tape)) => _ = tape.checks.insert(tape.last(), reader.value(payload)?),
            (END, _) => {}
            _ => return Err(reader.damaged()),
        }
        Ok(kind)
    }

    fn add_keyframe(&mut self, head: KeyframeHead, reader: &mut Reader) -> Result<(), FileError> {
        let mut snapshot = Snapshot::default();
        for name in head.names {
            snapshot.sections.insert(name.into(), reader.expect(SECTION)?);
        }
        self.edition.migrate(&mut snapshot, self.version)?;
        self.switches = head.switches.into();
        let keyframe = Arc::new(Keyframe {
            step: head.step,
            is_over: head.is_over,
            switches: self.switches.clone(),
            snapshot,
        });
        match self.tapes.last_mut() {
            _ if head.is_cut && head.step < u64::MAX / 2 => self.tapes.push(Tape::new(keyframe)),
            Some(tape) if tape.last() == head.step => tape.keep(keyframe),
            _ => return Err(reader.damaged()),
        }
        Ok(())
    }
}

struct Reader {
    file: Box<dyn Read>,
    /// Where the chunk that is being read began.
    start: u64,
    at: u64,
    /// Whether the last bytes that were read were zeros.
    was_zeros: bool,
}

impl Reader {
    fn preamble(&mut self) -> Result<(), FileError> {
        let magic = self.take(MAGIC.len() as u64)?;
        if magic.is_empty() {
            return Err(FileError::Empty);
        } else if !MAGIC.starts_with(&magic) {
            return Err(FileError::Foreign);
        }
        self.start = self.at;
        match u32::from_le_bytes(self.array()?) {
            0 => Err(self.damaged()),
            version if version > FORMAT_VERSION => Err(FileError::NewerFormat(version)),
            _ => Ok(()),
        }
    }

    fn chunk(&mut self) -> Result<(u8, Vec<u8>), FileError> {
        self.start = self.at;
        let head @ [kind, a, b, c, d, ..] = self.array::<7>()?;
        let length = u32::from_le_bytes([a, b, c, d]);
        if head != chunk_head(kind, length) {
            return Err(self.damaged());
        } else if self.at + u64::from(length) > LARGEST_FILE {
            return Err(FileError::TooLarge);
        }
        let payload = self.take(length.into())?;
        if self.array()? == chunk_tail(&payload) {
            Ok((kind, payload))
        } else {
            Err(self.damaged())
        }
    }

    fn expect(&mut self, wanted: u8) -> Result<Vec<u8>, FileError> {
        let (kind, payload) = self.chunk()?;
        if kind == wanted { Ok(payload) } else { Err(self.damaged()) }
    }

    fn value<T: DeserializeOwned>(&self, payload: &[u8]) -> Result<T, FileError> {
        postcard::from_bytes(payload).map_err(|_| self.damaged())
    }

    fn array<const N: usize>(&mut self) -> Result<[u8; N], FileError> {
        self.take(N as u64)?.try_into().map_err(|_| FileError::CutOff(self.at))
    }

    /// Up to `count` bytes. Memory grows with what is there, not with what a length claims.
    fn take(&mut self, count: u64) -> Result<Vec<u8>, FileError> {
        let mut bytes = Vec::with_capacity(count.min(1 << 24) as usize);
        self.at +=
            self.file.by_ref().take(count).read_to_end(&mut bytes).map_err(FileError::Read)? as u64;
        self.was_zeros = bytes.ends_with(&[0; 2]);
        Ok(bytes)
    }

    /// A power cut can leave a file longer than what had reached the disk.
    fn ends_in_zeros(&mut self) -> bool {
        const LONGEST_GAP: u64 = 1 << 24;
        let is_gap =
            |rest: Vec<u8>| (rest.len() as u64) < LONGEST_GAP && rest.iter().all(|&byte| byte == 0);
        self.was_zeros && self.take(LONGEST_GAP).is_ok_and(is_gap)
    }

    fn damaged(&self) -> FileError {
        FileError::Damaged(self.start)
    }
}
