//! Ctrl-C and its kin stop a run that writes only once its temporary files are gone.

use std::io;
use std::sync::Arc;
use std::sync::atomic::{AtomicUsize, Ordering};

use dxobjcopy::io::Cancel;
use signal_hook::consts::{SIGINT, SIGTERM};
use signal_hook::{flag, low_level};

pub struct Signals {
    pub cancel: Cancel,
    received: Arc<AtomicUsize>,
}

impl Signals {
    pub fn catch() -> io::Result<Self> {
        let (cancel, received) = (Cancel::default(), Arc::default());
        for signal in [SIGINT, SIGTERM] {
            flag::register_conditional_default(signal, cancel.nothing_to_clean_up.clone())?;
            // A second one ends the process at once, in case it is stuck on a pipe.
            flag::register_conditional_default(signal, cancel.requested.clone())?;
            flag::register_usize(signal, Arc::clone(&received), signal as usize)?;
            flag::register(signal, cancel.requested.clone())?;
        }
        // Caught, a file size limit is an error of the write instead of the end of the process.
        #[cfg(unix)]
        flag::register(signal_hook::consts::SIGXFSZ, Arc::default())?;
        Ok(Self { cancel, received })
    }

    /// Ends the process by the signal that was caught, if any, so that a calling shell stops too.
    pub fn pass_on(&self) -> io::Result<()> {
        match self.received.load(Ordering::SeqCst) {
            0 => Ok(()),
            signal => low_level::emulate_default_handler(signal as i32),
        }
    }
}
