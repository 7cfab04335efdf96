//! A value tree as JSON.

use std::io;
use std::path::Path;

use serde::{Serialize, Serializer};

use crate::describe::inline::Bare;
use crate::value::Value;

/// Writes a [`describe`](crate::describe::describe)d container as one line, with `path` first.
pub fn json(path: &Path, report: &Value<'_>, out: &mut dyn io::Write) -> io::Result<()> {
    #[derive(Serialize)]
    struct Line<'a> {
        path: &'a str,
        #[serde(flatten)]
        report: &'a Value<'a>,
    }
    let mut line = serde_json::to_vec(&Line { path: &path.to_string_lossy(), report })?;
    line.push(b'\n');
    out.write_all(&line)
}

/// Masks, blobs, infinities and NaN become strings: many readers hold a number in a double, and
/// JSON has no number for the last two.
impl Serialize for Value<'_> {
    fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        const MAX_EXACT_IN_DOUBLE: u64 = 1 << f64::MANTISSA_DIGITS;
        match self {
            Self::Bool(it) => serializer.serialize_bool(*it),
            Self::Number(it) if *it <= MAX_EXACT_IN_DOUBLE => serializer.serialize_u64(*it),
            Self::Signed(it) => serializer.serialize_i64(*it),
            Self::Float(it) if it.0.is_finite() => serializer.serialize_f32(it.0),
            Self::Number(_) | Self::Float(_) | Self::Hex(_) | Self::Blob(_) => {
                serializer.collect_str(&Bare(self))
            }
            Self::Name(name) => serializer.serialize_str(name),
            Self::Flags(flags) => serializer.collect_seq(flags),
            Self::Text(text) => serializer.serialize_str(&String::from_utf8_lossy(text)),
            Self::List(items) => serializer.collect_seq(items),
            Self::Map(map) => serializer.collect_map(map.0.iter().map(|(key, it)| (key, it))),
        }
    }
}
