#![no_main]

mod common;

use common::{Head, render, settings};
use dicemaster::Note;

// The text is both a file of definitions and a note, so each may use the other's words.
libfuzzer_sys::fuzz_target!(|input: &[u8]| {
    let Some((&options, Ok(text))) = input.split_first().map(|(first, rest)| (first, str::from_utf8(rest)))
    else {
        return;
    };
    let mut settings = settings(options);
    render(settings.context.define(text));
    render(Note::parse("note.md", text).and_then(|note| note.write(&settings, &mut Head::default())));
});
