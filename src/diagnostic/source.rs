//! The one place where files and standard input become text.

use std::fs::File;
use std::io::{self, Read};
use std::path::Path;

use chardetng::{EncodingDetector, Iso2022JpDetection, Utf8Detection};

use crate::diagnostic::{Error, Result};
use crate::limits::{self, Limit};

#[derive(Debug, thiserror::Error, miette::Diagnostic)]
enum Problem {
    #[error("could not read {0}: {1}")]
    #[diagnostic(help("check the name, and that it is a file"))]
    Unreadable(String, io::Error),
    #[error("{0} is not plain text")]
    #[diagnostic(help("save it as UTF-8 text; save a workbook as CSV"))]
    NotText(String),
}

/// A text that users wrote, with `\n` for every line end.
#[derive(Clone, Debug)]
pub struct Source {
    /// The file that messages name; the command line has none.
    pub name: Option<String>,
    pub text: String,
}

impl Source {
    pub fn typed(text: impl Into<String>) -> Self {
        Self { name: None, text: text.into() }
    }

    /// Each line, and where it starts.
    pub fn lines(&self) -> impl Iterator<Item = (usize, &str)> {
        self.text
            .split('\n')
            .scan(0, |next, line| Some((std::mem::replace(next, *next + line.len() + 1), line)))
    }

    /// The number of the line, from 1.
    pub fn line_at(&self, offset: usize) -> usize {
        crate::text::line_at(&self.text, offset)
    }

    /// Makes an error show its place in this text.
    pub fn locate(&self, error: Error) -> Error {
        error.quoting(&self.text, self.name.as_deref())
    }
}

/// Reads the input of one run, and holds it to the limit on size.
#[derive(Clone, Copy, Debug, Default)]
pub struct Reader {
    bytes_read: usize,
}

impl Reader {
    /// `-` is standard input.
    pub fn open(&mut self, path: &Path) -> Result<Source> {
        if path == "-" {
            return self.read("stdin".into(), io::stdin());
        }
        let name = path.display().to_string();
        match File::open(path) {
            Ok(file) => self.read(name, file),
            Err(cause) => Err(Error::new(Problem::Unreadable(name, cause))),
        }
    }

    fn read(&mut self, name: String, input: impl Read) -> Result<Source> {
        let mut bytes = Vec::new();
        let room = limits::INPUT_BYTES.saturating_sub(self.bytes_read);
        if let Err(cause) = input.take(room as u64 + 1).read_to_end(&mut bytes) {
            return Err(Error::new(Problem::Unreadable(name, cause)));
        }
        self.bytes_read += bytes.len();
        if bytes.len() > room {
            return Err(Error::new(Limit::Input).concerning(name));
        }
        let mut detector = EncodingDetector::new(Iso2022JpDetection::Deny);
        detector.feed(&bytes, true);
        let mut text = detector.guess(None, Utf8Detection::Allow).decode(&bytes).0.into_owned();
        if text.contains('\0') {
            return Err(Error::new(Problem::NotText(name)));
        }
        if text.contains('\r') {
            text = text.replace("\r\n", "\n").replace('\r', "\n");
        }
        Ok(Source { name: Some(name), text })
    }
}
