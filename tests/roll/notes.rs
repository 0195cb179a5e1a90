//! Reading Markdown notes, and finding a table among them.

use crate::folder::{Folder, assert_says, utf16};

fn entry(note: &str) -> String {
    Folder::with("t.md", note).output(&["table", "t.md"]).trim_end().into()
}

#[test]
fn taking_marks_off_neither_joins_nor_loses_text() {
    for (written, printed) in [
        ("2d1<sup>1</sup> gp", "2 (2d1) ¹ gp"),
        ("10<sup>3</sup> drops of H<sub>2</sub>O<sup>a</sup>", "10³ drops of H₂O[a]"),
        ("the 1<sup>st</sup> door", "the 1st door"),
        ("{(d1)~(d1)} rats, {(d1)~(d1)} bat", "1 rats, 1 bat"),
        ("{(d1)*(d1+1)} and {(d1)*(d1+2)}", "2 and 3"),
        ("about ~5~ feet", "about ~5~ feet"),
        ("a ~~red~~ <del>old</del> hat", "a hat"),
        ("a %% secret %% hat", "a hat"),
        ("`%%` and `%%`", "%% and %%"),
    ] {
        assert_eq!(entry(&format!("- {written}\n")), printed);
    }
}

#[test]
fn rows_that_are_struck_out_or_commented_out_never_come_up() {
    for note in ["- a\n- ~~x~~\n%%\n- y\n%%\n- b\n", "| X |\n|-|\n| a |\n%%\n| y |\n%%\n| ~~x~~ |\n| b |\n"] {
        Folder::with("t.md", note).assert_shares(&["table", "t.md"], &[("a", 1), ("b", 1)]);
    }
}

#[test]
fn front_matter_may_start_with_any_key() {
    assert_eq!(entry("---\ndate created: 2024\ntags:\n- loot\n---\n- a\n"), "a");
}

#[test]
fn a_code_span_is_rolled_only_after_dice() {
    let note = "# A\n- `dice: 2d1`, `dice: 3d1k2|noform`, `dice: [[t^b]]`, `2d1`, `[[B]]`\n# B\n- x\n\n^b\n";
    assert_eq!(Folder::with("t.md", note).output(&["table", "t.md#A"]), "2 (2d1), 2, x, 2d1, [[B]]\n");
}

#[test]
fn a_code_span_in_a_header_names_the_die() {
    let folder = Folder::with("t.md", "| `dice: d2+d2` | X |\n|-|-|\n| 2 | a |\n| 3-4 | b |\n");
    folder.assert_shares(&["table", "t.md"], &[("a", 1), ("b", 3)]);
}

#[test]
fn a_block_id_finds_what_stands_above_it() {
    for table in ["| X |\n|-|\n| a |\n", "- a\n", "1. a\n"] {
        for gap in ["", "\n"] {
            let folder = Folder::with("t.md", format!("{table}{gap}^id\n\n# Other\n- b\n"));
            assert_eq!(folder.output(&["table", "t.md#^id"]), "a\n");
        }
    }
}

#[test]
fn a_bold_sentence_is_no_name() {
    assert_eq!(
        Folder::with("t.md", "# Gems\n**Roll once.**\n- jet\n").output(&["table", "t.md", "gems"]),
        "jet\n"
    );
}

#[test]
fn an_html_table_may_have_empty_lines_in_it() {
    assert_eq!(entry("<table>\n<tr><th>d1<th>X\n\n    <tr><td>1<td>a &amp; b\n\n</table>\n"), "a & b");
}

#[test]
fn a_table_aligned_with_spaces_is_refused_and_its_neighbours_roll() {
    let folder = Folder::with("t.md", "# A\n\n d6    X\n----- -----\n 1-3   a\n 4-6   b\n\n# B\n- c\n");
    assert_says(&folder.refusal(&["table", "t.md", "a"]), &["pandoc"]);
    assert_eq!(folder.output(&["table", "t.md", "b"]), "c\n");
}

#[test]
fn bullets_between_keyed_lines_are_refused() {
    for note in ["**1. a**\n**2. b**\n- x\n\n**3. c**\n", "1. a\n2. b\n- x\n3. c\n"] {
        let folder = Folder::with("t.md", format!("# Watch\n{note}"));
        assert_says(&folder.refusal(&["table", "t.md", "watch"]), &["between two rows"]);
    }
}

#[test]
fn tables_of_one_name_are_told_apart_by_the_heading_above_or_a_number() {
    let folder = Folder::with("t.md", "## Barrow\n### Dangers\n- wight\n## Cave\n### Dangers\n- flood\n");
    for name in ["cave/dangers", "Dangers (2)"] {
        assert_eq!(folder.output(&["table", "t.md", name]), "flood\n");
        assert_eq!(folder.output(&["table", ".", name]), "flood\n");
    }
    assert_says(&folder.refusal(&["table", "t.md", "dangers"]), &["Barrow/Dangers", "Cave/Dangers"]);
}

#[test]
fn in_a_folder_a_whole_name_comes_before_a_part_and_hidden_files_do_not_count() {
    let folder = Folder::with("a.md", "# Gems of old\n- jet\n")
        .and("deep/b.md", utf16("# Gems\n- opal\n"))
        .and(".trash/c.md", "# Gems\n- glass\n");
    assert_eq!(folder.output(&["table", ".", "gems"]), "opal\n");
}

#[test]
fn a_name_that_two_files_hold_is_refused() {
    let folder = Folder::with("a.md", "# Gems\n- jet\n").and("b.md", "# Gems\n- opal\n");
    assert_says(&folder.refusal(&["table", ".", "gems"]), &["a.md#Gems", "b.md#Gems"]);
}

#[test]
fn lists_among_prose_are_listed_only_with_all() {
    let folder = Folder::with("t.md", "# Hag\nShe is old.\n- bells\n# Sky\n- rain\n");
    let listed = |all: &[&str]| folder.output(&[&["table", "t.md", "--list"], all].concat());
    assert!(listed(&[]).contains("Sky") && !listed(&[]).contains("Hag"));
    assert_says(&listed(&["--all"]), &["Hag", "Sky"]);
}

#[test]
fn the_listing_marks_every_table_that_cannot_be_rolled() {
    let note =
        "# A\n- [[Gap]]\n# B\n- [[Gap]]\n# C\n- fine\n# Gap\n| d6 | X |\n|-|-|\n| 1 | a |\n| 6 | b |\n";
    let listing = Folder::with("t.md", note).output(&["table", "t.md", "--list"]);
    let marked: Vec<_> =
        listing.lines().filter(|line| line.contains("--check")).map(|line| &line[..1]).collect();
    assert_eq!(marked, ["A", "B", "G"]);
}

#[test]
fn an_embedded_note_stays_as_it_is_written() {
    let folder = Folder::with("t.md", "- see ![[gems]]").and("gems.md", "|d1|Gem|\n|-|-|\n|1|jet|");
    assert_eq!(folder.output(&["table", "t.md"]), "see ![[gems]]\n");
    assert_eq!(folder.output(&["table", "t.md", "--raw"]), "see ![[gems]]\n");
}

#[test]
fn a_wrapped_sentence_in_bold_names_no_table() {
    let folder = Folder::with("t.md", "# Mood\n**Roll when\nthey meet** someone.\n\n|d1|X|\n|-|-|\n|1|calm|");
    assert_eq!(folder.output(&["table", "t.md", "mood"]), "calm\n");
}
