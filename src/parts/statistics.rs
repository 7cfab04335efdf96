//! FXC's `STAT`: instruction counters.
