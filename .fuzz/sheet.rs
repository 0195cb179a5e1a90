#![no_main]

mod common;

use common::{Head, render, settings};

libfuzzer_sys::fuzz_target!(|input: &[u8]| {
    let Some((&options, yaml)) = input.split_first() else { return };
    let path = std::env::temp_dir().join(format!("sheet-{}.yaml", std::process::id()));
    std::fs::write(&path, yaml).unwrap();
    let (mut sheet, settings) = (dicemaster::Sheet::default(), settings(options));
    if options & 128 > 0 {
        sheet.add_condition("d2==1");
    }
    render(sheet.add_file(&path).and_then(|()| sheet.write(&settings, &mut Head::default())));
});
