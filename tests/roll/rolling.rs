//! `roll ROLL...`: layouts, formats, scripts, pipes and exit codes.

use std::io::Read;
use std::process::Stdio;

use crate::folder::{Folder, ROLL, Run, assert_says, roll, utf16};

fn check(cases: &[(&[&str], &str)]) {
    cases.iter().for_each(|(arguments, printed)| assert_eq!(roll(arguments), *printed, "{arguments:?}"));
}

#[test]
fn the_main_job_prints_ten_rows_of_six_scores() {
    let printed = roll(&["4d6t3;6x10", "--seed", "1"]);
    let is_score = |score: &str| (3..=18).contains(&score.parse::<i32>().unwrap());
    assert_eq!(
        printed.lines().map(|row| row.split(' ').filter(|score| is_score(score)).count()).collect::<Vec<_>>(),
        [6; 10]
    );
}

#[test]
fn layouts_repeats_and_labels_shape_the_output() {
    check(&[
        (&["2d1;3"], "2 2 2\n"),
        (&["2d1", "2x2"], "2 2\n2 2\n"),
        (&["2d1;1", "x", "2"], "2\n2\n"),
        (&["2#d1;2x2"], "1 1\n1 1\n\n1 1\n1 1\n"),
        (&["-n", "2", "d1;2"], "1 1\n1 1\n"),
        (&["d1", "2d1;2"], "1\n2 2\n"),
        (&["Orc", "HP:", "2d1;2", "Wolf: d1;1x2"], "Orc HP: 2 2\nWolf:\n1\n1\n"),
        (&["d6;0x99999999999999"], ""),
    ]);
}

#[test]
fn a_dash_can_start_a_roll_or_an_option() {
    check(&[
        (&["-d1+10"], "9\n"),
        (&["d1", "-3", "-n2"], "-2\n-2\n"),
        (&["2d1", "--1"], "0\n"),
        (&["5d1", "--", "-1"], "10\n"),
        (&["-floor(7/2)"], "-3\n"),
        (&["--seed", "-5", "--", "-2d1"], "-2\n"),
        (&["--set", "x=3", "odds", "d1+@x>3"], "d1+@x>3: 100%\n"),
    ]);
}

#[test]
fn each_format_writes_labels_and_totals() {
    let row = |format| roll(&["A|b, c: 2d1;2", "--total", "--format", format]);
    assert_eq!(row("text"), "A|b, c: 2 2 = 4\n");
    assert_eq!(row("csv"), "\"A|b, c\",2,2,4\n");
    assert_eq!(row("tsv"), "A|b, c\t2\t2\t4\n");
    assert_eq!(row("markdown"), "**A\\|b, c**\n\n| 1 | 2 | Total |\n| --- | --- | --- |\n| 2 | 2 | 4 |\n");
    assert_eq!(row("json"), "{\"label\":\"A|b, c\",\"roll\":\"2d1\",\"results\":[2,2],\"total\":4}\n");
}

#[test]
fn totals_add_the_rounded_values() {
    check(&[
        (&["-7/2;2", "--round", "down", "--total"], "-4 -4 = -8\n"),
        (&["1/3;3", "--decimals", "2", "--total"], "0.33 0.33 0.33 = 0.99\n"),
        (&["d1;1x2", "--decimals", "6", "--total"], "1.000000\n1.000000\n= 2.000000\n"),
        (&["1/3", "--round", "up", "--decimals", "1"], "0.4\n"),
    ]);
}

fn numbers(text: String) -> Vec<i32> {
    text.split_whitespace().map(|number| number.parse().unwrap()).collect()
}

#[test]
fn aligning_pads_the_same_results() {
    let aligned = roll(&["d200;5x10", "--seed", "1", "--align"]);
    assert!(aligned.lines().all(|line| line.len() == 19));
    assert_eq!(numbers(aligned), numbers(roll(&["d200;50", "--seed", "1"])));
}

#[test]
fn sorting_rearranges_the_same_results() {
    let mut plain = numbers(roll(&["d200;50", "--seed", "1"]));
    plain.sort_by(|a, b| b.cmp(a));
    assert_eq!(numbers(roll(&["d200;50", "--seed", "1", "--sort"])), plain);
    assert_eq!(numbers(roll(&["d200;1x50", "--seed", "1", "--sort"])), plain);
}

#[test]
fn where_filters_the_rows_that_the_seed_gives() {
    let sum = |row: &&str| row.split(' ').map(|score| score.parse::<i32>().unwrap()).sum::<i32>();
    let all = roll(&["4d6t3;6x9000", "--seed", "1"]);
    let kept = roll(&["4d6t3;6x1000", "--seed", "1", "--where", "@total>=80"]);
    assert_eq!(
        Vec::from_iter(kept.lines()),
        Vec::from_iter(all.lines().filter(|row| sum(row) >= 80).take(1000))
    );
}

#[test]
fn a_row_must_meet_every_where() {
    assert_eq!(roll(&["d3;2", "--where", "@min==2", "--where", "@max==2"]), "2 2\n");
}

#[test]
fn a_variable_is_rolled_once_for_the_run() {
    let printed = roll(&["--set", "X=d1000000", "@x;2"]);
    let (one, other) = printed.trim().split_once(' ').unwrap();
    assert_eq!(one, other);
}

#[test]
fn show_reports_a_seed_that_replays_the_run() {
    let run = Folder::empty().run(&["-v", "10d100"]);
    let seed = run.stderr.split_whitespace().last().unwrap();
    assert_eq!(roll(&["-v", "10d100", "--seed", seed]), run.stdout);
}

#[test]
fn shown_dice_add_up_to_their_result() {
    for line in roll(&["6d6r1!!k3++1;1x500", "-v", "--format", "json", "--seed", "1"]).lines() {
        let row: serde_json::Value = serde_json::from_str(line).unwrap();
        let dice = row["dice"][0][0]["dice"].as_array().unwrap();
        let kept: Vec<_> = dice
            .iter()
            .filter(|die| die["dropped"].is_null())
            .map(|die| die["value"].as_i64().unwrap())
            .collect();
        assert_eq!((dice.len(), kept.len(), Some(kept.iter().sum())), (6, 3, row["results"][0].as_i64()));
    }
}

#[test]
fn a_script_reads_the_same_however_it_was_saved() {
    let script = "# prep\n\nÉpée née à Noël: 2d1\n  d1;2  \n";
    let latin: Vec<u8> = script.chars().map(|c| c as u8).collect();
    let saved = [
        script.into(),
        format!("\u{feff}{}", script.replace('\n', "\r\n")).into(),
        script.replace('\n', "\r").into(),
        utf16(script),
        latin,
    ];
    for bytes in saved {
        let folder = Folder::with("prep", bytes);
        let piped = Run::of(folder.command(ROLL).stdin(std::fs::File::open(folder.path("prep")).unwrap()));
        assert_eq!([folder.output(&["-f", "prep"]), piped.stdout], ["Épée née à Noël: 2\n1 1\n"; 2]);
    }
}

#[test]
fn a_script_with_a_bad_line_prints_nothing() {
    let folder = Folder::with("prep", "d6;100000\n".repeat(39) + "2d6k3\n");
    assert_says(&folder.refusal(&["-f", "prep"]), &["prep:40:4"]);
}

#[test]
fn a_label_stays_text() {
    assert_eq!(roll(&["=1+1\u{1b}[2J]: d1", "--format", "csv"]), "'=1+1�[2J],1\n");
}

#[test]
fn a_note_stays_text() {
    assert_eq!(roll(&["d1[\u{1b}c]", "-v"]), "1 = d1[�c] [1]\n");
}

#[test]
fn a_failure_while_rolling_keeps_the_whole_lines_before_it() {
    let run = Folder::empty().run(&["1/(d100-1);2x100000", "--seed", "1"]);
    assert_eq!(run.code, Some(1));
    assert_says(&run.stderr, &["division by zero"]);
    let rows = run.stdout.lines().count();
    assert!(rows > 0);
    assert_eq!(roll(&[&format!("1/(d100-1);2x{rows}"), "--seed", "1"]), run.stdout);
}

#[test]
fn a_closed_pipe_ends_the_run_quietly() {
    let folder = Folder::empty();
    let mut child = folder
        .command(ROLL)
        .arg("d6;1x9999999999999")
        .stdout(Stdio::piped())
        .stderr(Stdio::piped())
        .spawn()
        .unwrap();
    child.stdout.take().unwrap().read_exact(&mut [0; 10]).unwrap();
    let output = child.wait_with_output().unwrap();
    assert_eq!((output.status.code(), &output.stderr[..]), (Some(0), &b""[..]));
}

#[cfg(target_os = "linux")]
#[test]
fn a_full_disk_is_a_failure() {
    for arguments in [&["d6"][..], &["d6;1x9999999999"], &["odds", "d6"], &["--explain", "d6"]] {
        let full = std::fs::File::options().write(true).open("/dev/full").unwrap();
        let run = Run::of(Folder::empty().command(ROLL).args(arguments).stdout(full));
        assert_eq!(run.code, Some(1));
        assert_says(&run.stderr, &["No space left"]);
    }
}

#[cfg(target_os = "linux")]
#[test]
fn a_file_named_like_the_end_of_a_roll_gets_a_warning() {
    for (name, is_suspect) in
        [("5", true), ("=15", true), ("+3", true), ("STATS.NPC", false), ("2027-01-04", false)]
    {
        let folder = Folder::empty();
        let run =
            Run::of(folder.command(ROLL).arg("d1").stdout(std::fs::File::create(folder.path(name)).unwrap()));
        assert_eq!(
            (run.stderr.contains("the shell took it"), &*folder.read(name)),
            (is_suspect, "1\n"),
            "{name}"
        );
    }
}

#[test]
fn help_has_dice_masters_spelling() {
    assert_eq!(roll(&["/?"]), roll(&["--help"]));
}

#[test]
fn help_fits_a_screen() {
    for command in [&[][..], &["odds"], &["sheet"], &["table"]] {
        let help = roll(&[command, &["--help"]].concat());
        assert!(help.lines().count() <= 60 && help.lines().all(|line| line.chars().count() <= 80), "{help}");
    }
}

#[test]
fn the_man_page_has_every_option() {
    let page = roll(&["man"]).replace("\\-", "-");
    for command in [&[][..], &["odds"], &["sheet"], &["table"]] {
        let help = roll(&[command, &["--help"]].concat());
        assert_says(
            &page,
            &Vec::from_iter(
                help.split_whitespace()
                    .filter(|word| word.starts_with("--") && word[2..].chars().all(char::is_alphabetic)),
            ),
        );
    }
}
