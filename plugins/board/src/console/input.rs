//! Standard input, line by line, on a thread of its own so that a network game goes on meanwhile.

use std::{
    io::{self, BufRead, IsTerminal, Read},
    sync::{
        Mutex,
        mpsc::{Receiver, SyncSender, TryRecvError, sync_channel},
    },
};

use super::say;

const LONGEST_LINE: u64 = 1 << 16;

#[derive(Default)]
pub(super) struct Input(Option<Mutex<Receiver<String>>>);

impl Input {
    /// The next line, trimmed. The end of the input reads as `quit`.
    pub(super) fn next(&mut self, waits: bool) -> Option<String> {
        let lines = self.0.get_or_insert_with(|| {
            let (sender, lines) = sync_channel(16);
            std::thread::spawn(move || read_lines(&sender));
            Mutex::new(lines)
        });
        let lines = lines.get_mut().ok()?;
        let line = match if waits { lines.recv().map_err(From::from) } else { lines.try_recv() } {
            Err(TryRecvError::Empty) => return None,
            line => line.ok(),
        };
        if !io::stdin().is_terminal() || line.is_none() {
            say(&format!("{}\n", line.as_deref().unwrap_or_default()));
        }
        line.or(Some("quit".to_owned()))
    }
}

/// The rest of a line that is too long is passed over.
fn read_lines(lines: &SyncSender<String>) -> Option<()> {
    loop {
        let (mut input, mut bytes) = (io::stdin().lock(), Vec::new());
        input
            .by_ref()
            .take(LONGEST_LINE)
            .read_until(b'\n', &mut bytes)
            .ok()
            .filter(|&read| read > 0)?;
        if bytes.len() as u64 == LONGEST_LINE && !bytes.ends_with(b"\n") {
            input.skip_until(b'\n').ok()?;
        }
        for line in
            String::from_utf8_lossy(&bytes).trim_start_matches('\u{feff}').trim().split('\r')
        {
            lines.send(line.trim().to_owned()).ok()?;
        }
    }
}
