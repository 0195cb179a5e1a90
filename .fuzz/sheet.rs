#![no_main]

mod common;

use common::{Head, render, settings};

libfuzzer_sys::fuzz_target!(|input: &[u8]| {
    let Some((&options, yaml)) = input.split_first() else { return };
    let path = std::env::temp_dir().join(format!("sheet-{}.yaml", std::process::id()));
    std::fs::write(&path, yaml).unwrap();
    let (mut sheet, mut settings) = (dicemaster::Sheet::default(), settings(options));
    settings.condition = (options & 128 > 0).then(|| "d2==1".into());
    render(sheet.add_file(&path).and_then(|()| sheet.write(&settings, &mut Head::default())));
});
