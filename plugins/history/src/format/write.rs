use serde::Serialize;

use super::{
    CHECKSUMS, END, FORMAT_VERSION, HEADER, Header, KEYFRAME, KeyframeHead, MAGIC, SECTION, STEP,
    SWITCHES, chunk_head, chunk_tail,
};
use crate::tape::{Keyframe, StepRecord, Switches};

/// Writes chunks into a buffer, which its owner empties into a file.
#[derive(Default)]
pub(crate) struct Pen {
    pub(crate) bytes: Vec<u8>,
    switches: Option<Switches>,
    scratch: Vec<u8>,
}

impl Pen {
    /// The beginning of a file.
    pub(crate) fn begin(header: &Header, start: &Keyframe) -> Self {
        let mut pen = Self::default();
        pen.bytes.reserve(start.snapshot.size() + 4096);
        pen.bytes.extend(MAGIC.into_iter().chain(FORMAT_VERSION.to_le_bytes()));
        pen.value(HEADER, header);
        pen.keyframe(start, true);
        pen
    }

    pub(crate) fn keyframe(&mut self, keyframe: &Keyframe, is_cut: bool) {
        let Keyframe { step, is_over, ref switches, ref snapshot } = *keyframe;
        let names = snapshot.sections.keys().map(ToString::to_string).collect();
        self.value(
            KEYFRAME,
            &KeyframeHead { step, is_cut, is_over, switches: switches.to_vec(), names },
        );
        snapshot.sections.values().for_each(|bytes| chunk(&mut self.bytes, SECTION, bytes));
        self.switches = Some(switches.clone());
    }

    pub(crate) fn step(&mut self, record: &StepRecord) {
        if self.switches.as_ref() != Some(&record.switches) {
            self.switches = Some(record.switches.clone());
            self.value(SWITCHES, &*record.switches);
        }
        self.value(STEP, &(record.pulse, &*record.inputs));
    }

    pub(crate) fn checksums(&mut self, keyframe: &Keyframe) {
        self.value(CHECKSUMS, &keyframe.snapshot.checksums().collect::<Vec<_>>());
    }

    pub(crate) fn end(&mut self) {
        chunk(&mut self.bytes, END, &[]);
    }

    fn value(&mut self, kind: u8, value: &(impl Serialize + ?Sized)) {
        self.scratch.clear();
        // Numbers, texts and lists of known length cannot fail to be written to memory.
        let _ = postcard::to_extend(value, &mut self.scratch);
        chunk(&mut self.bytes, kind, &self.scratch);
    }
}

/// A payload too long for its length makes the file too large, and that is never written.
fn chunk(out: &mut Vec<u8>, kind: u8, payload: &[u8]) {
    out.extend_from_slice(&chunk_head(kind, payload.len() as u32));
    out.extend_from_slice(payload);
    out.extend_from_slice(&chunk_tail(payload));
}
