//! `roll sheet`

use crate::folder::{Folder, assert_says, roll, utf16};

fn sheet(yaml: impl AsRef<[u8]>, options: &[&str]) -> String {
    Folder::with("s.yaml", yaml).output(&[&["sheet", "s.yaml", "--seed", "1"], options].concat())
}

#[test]
fn columns_use_earlier_ones_and_the_rows_number() {
    let pairs = [
        "sheet",
        "-n",
        "2",
        "n=@row",
        "_b=@N*3",
        "Hit points=@_b+d1",
        "t={@hit_points} hp",
        "u={@t}!",
        "--total",
    ];
    let printed = |format| roll(&[&pairs[..], &["--format", format]].concat());
    assert_eq!(
        printed("text"),
        "n\tHit points\tt\tu\n1\t4\t4 hp\t4 hp!\n2\t7\t7 hp\t7 hp!\n3\t11\ttotal\t\n"
    );
    assert_eq!(printed("json").lines().next(), Some(r#"{"n":1,"Hit points":4,"t":"4 hp","u":"4 hp!"}"#));
    assert_says(&printed("markdown"), &["| n | Hit points | t | u |\n| --- | --- | --- | --- |\n| 1 | 4 |"]);
}

#[test]
fn yaml_reads_the_same_however_it_is_written() {
    let plain = "no:\n  type: uniform\n  min: 1\n  max: 600\nb:\n  type: uniform\n  min: 1\n  max: 600\n";
    let expected = sheet(plain, &["-n", "5"]);
    assert!(expected.starts_with("no\tb\n"));
    for written in [
        "{no: {type: uniform, min: 1, max: 600}, b: {max: 600, min: 1, type: uniform}}".into(),
        "---\n# NPCs\nno: &same {type: 'craftengine:uniform', min: '1', max: \"600\"}  # a range\n\nb: *same\n".into(),
        "no: &base {Type: Uniform, MIN: 1, max: 600}\nb:\n  <<: *base\n".into(),
        "no: 1~600\nb: >\n  1 ~\n  600\n".into(),
        format!("\u{feff}{}", plain.replace('\n', "\r\n")).into(),
        utf16(plain),
    ] {
        assert_eq!(sheet(&written, &["-n", "5"]), expected, "{}", String::from_utf8_lossy(&written));
    }
}

#[test]
fn numbers_keep_their_meaning() {
    assert_eq!(
        sheet("a: 0.1\nb: 010\nc: 1e3\nd: true\ne: '@a*3==0.3'\nnull: -2", &["--no-header"]),
        "0.1\t10\t1000\t1\t1\t-2\n"
    );
}

#[test]
fn a_file_with_one_format_is_a_sheet_of_one_column() {
    assert!(sheet("type: uniform\nmin: 1.0\nmax: 2.0", &[]).starts_with("value\n1."));
}

#[test]
fn a_column_may_be_called_type() {
    assert_eq!(sheet("type: d1\nmin: 2", &[]), "type\tmin\n1\t2\n");
}

#[test]
fn decimals_round_a_column_for_later_ones_too() {
    assert_eq!(
        sheet("a: {type: expression, expression: 1/3, decimals: 1}\nb: '@a*3'", &["--no-header"]),
        "0.3\t0.9\n"
    );
}

#[test]
fn set_fills_placeholders_and_overrides_a_column() {
    let yaml = "a: '<papi:level>+<papi:rank:4>'\nb: 1\nc: '@c+@b'";
    assert_eq!(
        sheet(yaml, &["--no-header", "--set", "papi:level=3", "--set", "b=5", "--set", "c=1"]),
        "7\t5\t6\n"
    );
}

#[test]
fn texts_see_a_variable_as_it_is_at_their_column() {
    let folder = Folder::with("t.txt", "{@x}");
    let pairs = ["sheet", "--set", "x=3", "a={@x} [[t.txt]]", "x=@x+1", "b={@x} [[t.txt]]", "--no-header"];
    assert_eq!(folder.output(&pairs), "3 3\t4\t4 4\n");
}

#[test]
fn weighted_values_may_be_text() {
    let folder =
        Folder::with("s.yaml", "type: weighted\nweights: {no: 2, e: 1, 3d1: 1, 2 gems: 1, never: 0}");
    folder
        .assert_shares(&["sheet", "s.yaml", "--no-header"], &[("no", 2), ("e", 1), ("3", 1), ("2 gems", 1)]);
}

fn mixed_rows(options: &[&str]) -> String {
    let yaml = "a: d20\nb: (@a)d6\nc: '{d100} and {d3#d4}'\nd: normal(min=0, max=@a)";
    sheet(yaml, &[&["--no-header"], options].concat())
}

#[test]
fn threads_never_change_the_rows() {
    assert_eq!(mixed_rows(&["-n", "40000", "--jobs", "4"]), mixed_rows(&["-n", "40000", "--jobs", "1"]));
}

#[test]
fn show_never_changes_the_rows() {
    let shown = mixed_rows(&["-n", "99", "-v"]);
    assert!(
        shown
            .lines()
            .map(|row| row.rsplit_once('\t').unwrap().0)
            .eq(mixed_rows(&["-n", "40000"]).lines().take(99))
    );
}

#[test]
fn where_filters_the_rows_that_the_seed_gives() {
    let (all, kept) = (mixed_rows(&["-n", "40000"]), mixed_rows(&["-n", "1000", "--where", "@a==20"]));
    assert!(kept.lines().eq(all.lines().filter(|row| row.starts_with("20\t")).take(1000)));
}

#[test]
fn rows_are_numbered_as_they_are_printed() {
    assert_eq!(
        roll(&["sheet", "-n3", "n=@row", "a=d9", "--where", "@a==9", "--no-header"]),
        "1\t9\n2\t9\n3\t9\n"
    );
    assert_eq!(roll(&["sheet", "-n3", "a=d9", "--where", "@a==@row", "--no-header"]), "1\n2\n3\n");
    assert!(roll(&["sheet", "-n300000", "n=@row", "t={@row}!"]).ends_with("\n300000\t300000!\n"));
}

#[test]
fn where_sees_numbers_as_they_are_printed() {
    assert_eq!(
        roll(&["sheet", "-n4", "a=0.0~2", "--round", "up", "--where", "@a<2", "--no-header"]),
        "1\n".repeat(4)
    );
    let condition = "floor(@x*10^11)==10^10";
    assert_eq!(
        roll(&["sheet", "x=d6/1000", "--decimals", "1", "--round", "up", "--where", condition]),
        "x\n0.1\n"
    );
}

#[test]
fn links_are_relative_to_the_sheet() {
    let folder = Folder::with("prep/s.yaml", "x: 2\nname: '[[names#Given with @x]]'")
        .and("prep/names.md", "# Given\n- a\n- b{@x}\n");
    assert_eq!(folder.output(&["sheet", "prep/s.yaml", "--no-header"]), "2\tb2\n");
}

#[test]
fn a_weighted_value_that_looks_like_a_range_is_text() {
    Folder::with("s.yaml", "age: {type: weighted, weights: {7: 1, 18-25: 3}}")
        .assert_shares(&["sheet", "s.yaml", "--no-header"], &[("7", 1), ("18-25", 3)]);
}

#[test]
fn a_range_with_a_dash_is_refused() {
    assert_says(&Folder::empty().refusal(&["sheet", "age=18-25"]), &["18~25"]);
    assert_says(&Folder::empty().refusal(&["sheet", "h={1-6 x 100} gp"]), &["(1~6)"]);
    assert_says(&Folder::empty().refusal(&["sheet", "born=2024-05-01"]), &["date"]);
    assert_says(&Folder::with("t.txt", "{1-4} goblins").refusal(&["table", "t.txt"]), &["1~4"]);
}

#[test]
fn plain_words_are_text() {
    assert_eq!(
        sheet("name: Bog hag, the half-drowned\nrank: B", &["--no-header"]),
        "Bog hag, the half-drowned\tB\n"
    );
}

#[test]
fn a_lone_capital_that_is_notation_is_refused() {
    for pair in ["sex=F", "rank=E"] {
        assert_says(&Folder::empty().refusal(&["sheet", pair]), &["could be text"]);
    }
}

#[test]
fn later_columns_see_a_number_as_it_is_printed() {
    assert_eq!(roll(&["sheet", "dmg=11d1/2", "hp=20-@dmg", "--round", "down", "--no-header"]), "5\t15\n");
}

#[test]
fn set_finds_a_column_by_the_same_rule_as_a_variable_does() {
    let pairs = ["sheet", "Hit points=d6", "c=@hit_points", "--set", "hit-points=50", "--no-header"];
    assert_eq!(roll(&pairs), "50\t50\n");
}

#[test]
fn two_columns_that_one_variable_would_name_are_refused() {
    assert_says(&Folder::empty().refusal(&["sheet", "a b=1", "a-b=2"]), &["two columns"]);
}

#[test]
fn an_unused_variable_with_nearly_a_columns_name_is_refused() {
    assert_says(&Folder::empty().refusal(&["sheet", "level=1", "--set", "levl=5"]), &["`level`"]);
}
