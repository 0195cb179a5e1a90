//! Each limit from both sides, where that is quick.

use crate::folder::{Folder, assert_says, roll};

#[test]
fn dice_and_repeats() {
    assert_eq!(roll(&["10000000d1"]), "10000000\n");
    for past in ["10000001d1", "sum(10000001#1)", "sum(4000#sum(4000#d6))"] {
        assert_says(&Folder::empty().refusal(&[past]), &["10,000,000 dice"]);
    }
    let exploding = Folder::empty().run(&["9000000d2!"]);
    assert_eq!(exploding.code, Some(1));
    assert_says(&exploding.stderr, &["10,000,000 dice"]);
}

#[test]
fn steps() {
    assert_says(
        &Folder::empty().refusal(&[&format!("9000000d6{}", "++1".repeat(20))]),
        &["100,000,000 steps"],
    );
    assert_says(
        &Folder::empty().run(&["1000d6", "--where", "@total<0"]).stderr,
        &["--where", "100,000,000 steps"],
    );
}

#[test]
fn lines_and_files() {
    let line = |bytes: usize| Folder::with("s", format!("d1{}", " ".repeat(bytes - 2)));
    assert_eq!(line(65_536).output(&["-f", "s"]), "1\n");
    assert_says(&line(65_537).refusal(&["-f", "s"]), &["64 KiB"]);
    assert_says(&Folder::with("s", vec![b'\n'; (16 << 20) + 1]).refusal(&["-f", "s"]), &["16 MiB"]);
}

#[test]
fn what_is_held_or_listed() {
    assert_eq!(roll(&["d1;1000000", "--sort"]).len(), 2_000_000);
    assert_says(&Folder::empty().refusal(&["d1;1000001", "--sort"]), &["1,000,000"]);
    assert_eq!(roll(&["100000d1", "-v", "--format", "json"]).matches("value").count(), 100_000);
    assert_says(&Folder::empty().run(&["100001d1", "-v", "--format", "json"]).stderr, &["100,000"]);
}

#[test]
fn yaml_nesting_and_aliases() {
    let nested = |depth| {
        Folder::with("s.yaml", format!("a: {}1{}", "{type: fixed, value: ".repeat(depth), "}".repeat(depth)))
    };
    assert_eq!(nested(99).output(&["sheet", "s.yaml"]), "a\n1\n");
    for depth in [100, 100_000] {
        assert_says(&nested(depth).refusal(&["sheet", "s.yaml"]), &["nested more than 100"]);
    }
    let level =
        |level: usize| format!("c{level}: &c{level} {{type: uniform, min: *c{0}, max: *c{0}}}\n", level - 1);
    let bomb = "c0: &c0 d6\n".to_owned() + &(1..40).map(level).collect::<String>();
    assert_says(&Folder::with("s.yaml", bomb).refusal(&["sheet", "s.yaml"]), &["aliases"]);
}

#[test]
fn links() {
    let chain = |links: usize| {
        let notes: String = (0..links).map(|level| format!("# T{level}\n- [[T{}]]\n", level + 1)).collect();
        Folder::with("t.md", format!("{notes}# T{links}\n- end")).run(&["table", "t.md", "t0"])
    };
    assert_eq!(chain(100).stdout, "end\n");
    assert_says(&chain(101).stderr, &["T101", "100 deep"]);
}

#[test]
fn the_size_of_tables() {
    let names = |columns| (0..columns).map(|column| format!("c{column},")).collect::<String>();
    let wide = |columns| Folder::with("t.csv", format!("{}\n{}", names(columns), "b,".repeat(columns)));
    assert_eq!(wide(1000).output(&["table", "t.csv", "--each"]).len(), 2000);
    assert_says(&wide(1001).refusal(&["table", "t.csv"]), &["1,000 columns"]);
    let entry = |bytes| Folder::with("t.txt", "x".repeat(bytes));
    assert_eq!(entry(1 << 20).output(&["table", "t.txt"]).trim().len(), 1 << 20);
    assert_says(&entry((1 << 20) + 1).refusal(&["table", "t.txt"]), &["1 MiB"]);
    let padded = format!("{}\n{}\n{}", "|a".repeat(999), "|-".repeat(999), "b\n".repeat(4000));
    assert_says(&Folder::with("t.md", padded).refusal(&["table", "t.md"]), &["6,000,000 pieces"]);
    let gapped = format!("|a|\n|-|\n|b|{}|b|", "\n".repeat(200_000));
    assert_eq!(Folder::with("t.md", gapped).output(&["table", "t.md"]), "b\n");
}
