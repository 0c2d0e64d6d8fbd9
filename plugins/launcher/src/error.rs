use bevy::prelude::*;

/// Why a game could not start. Any error converts into one with exit status 1.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct LaunchError {
    message: String,
    status: u8,
}

impl LaunchError {
    /// A bad file, or anything else that the flags are not to blame for. The exit status is 1.
    pub fn failure(message: impl Into<String>) -> Self {
        Self { message: message.into(), status: 1 }
    }

    /// Flags that make no sense. The exit status is 2.
    pub fn usage(message: impl Into<String>) -> Self {
        Self { message: message.into(), status: 2 }
    }

    pub(crate) fn into_message(self) -> String {
        self.message
    }

    pub(crate) fn exit(&self) -> AppExit {
        // A file's name or contents must not be able to send the terminal commands.
        let plain = |c: char| {
            if c.is_control() && c != '\n' { c.escape_default().collect() } else { c.to_string() }
        };
        eprintln!("error: {}", self.message.chars().map(plain).collect::<String>());
        AppExit::from_code(self.status)
    }
}

impl<E: std::error::Error> From<E> for LaunchError {
    fn from(error: E) -> Self {
        Self::failure(error.to_string())
    }
}
