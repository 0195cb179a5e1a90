#![no_main]

mod common;

use common::{Head, render, settings};

libfuzzer_sys::fuzz_target!(|input: &[u8]| {
    let [options, how, contents @ ..] = input else { return };
    let extensions = ["md", "md", "csv", "txt", "html", "json", "yml", "xlsx"];
    let extension = extensions[usize::from(how % 4 + how / 128 * 4)];
    let path = std::env::temp_dir().join(format!("table-{}.{extension}", std::process::id()));
    std::fs::write(&path, contents).unwrap();
    let (mut draw, mut settings) = (dicemaster::Draw::default(), settings(*options));
    settings.total = false;
    (draw.each, draw.unique) = (how & 4 > 0, how & 8 > 0);
    draw.dice = (how & 16 > 0).then(|| "2d8-3".into());
    draw.table = (how & 32 > 0).then(|| "a".into());
    draw.columns.extend((how & 64 > 0).then(|| "b".into()));
    render(dicemaster::Tables::open(&path).map(|tables| {
        render(tables.list(&settings, &mut Head::default()));
        render(tables.check(&settings));
        render(tables.write(&draw, &settings, &mut Head::default()));
    }));
});
