//! One seed gives one sequence. A change to a golden sequence belongs in the changelog.

use std::num::NonZeroUsize;

use dicemaster::{Format, Roll, Script, Seed, Settings};
use proptest::prelude::*;
use proptest::sample::select;
use proptest::test_runner::{Config, RngSeed};

use crate::folder::Folder;

const ROLLS: &[&str] = &[
    "d20",
    "4d6t3",
    "8d6!",
    "5d10!!k3",
    "4d6r1k3",
    "10d10cs>=8",
    "100d6",
    "d100000",
    "d1000000000000",
    "2d[2,3,3,4,4,5]",
    "(d4)d6",
    "if(d20>10,2d6,d4)",
    "max(3#d8e)",
    "8d6/2",
    "weighted(10:70,50:25,200:5)",
];

fn printed(line: &str, settings: &Settings) -> String {
    let mut bytes = Vec::new();
    Script::from(line).write(settings, &mut bytes).unwrap();
    String::from_utf8(bytes).unwrap()
}

#[test]
fn golden_sequences() {
    let sequence = |roll: &&str| {
        let all = printed(&format!("{roll};10000"), &Settings::new(Seed::new("1991")));
        let all: Vec<_> = all.split_whitespace().collect();
        format!("{roll}: {} … {}\n", all[..10].join(" "), all[9995..].join(" "))
    };
    insta::assert_snapshot!(ROLLS.iter().map(sequence).collect::<String>());
}

/// The first and last lines of runs that are long enough to take several batches.
fn ends_of(folder: &Folder, runs: &[&[&str]]) -> String {
    let ends = |arguments: &&[&str]| {
        let printed = folder.output(&[arguments, &["-n", "20000", "--seed", "1991"][..]].concat());
        let lines = Vec::from_iter(printed.lines());
        format!(
            "$ {}\n{}\n…\n{}\n",
            arguments.join(" "),
            lines[..5].join("\n"),
            lines[lines.len() - 3..].join("\n")
        )
    };
    runs.iter().map(ends).collect()
}

fn prep() -> Folder {
    let sheet = "name: '[[t.md#Names]]'\nlevel: d4\n_con: 4d6t3\nhp: (@level)d8+@_con\n\
        height: {type: gaussian, min: 150, max: 200, decimals: 0}\n\
        mood: {type: weighted, weights: {wary: 3, glad: 2}}\npurse: '{2d6*10} sp'";
    let tables = "# Names\n- Ansa\n- Bram\n- Cole\n\
        # Road\n|2d6|Met|Doing|\n|-|-|-|\n|2-5|1d4 wolves|hunting|\n|6-8|[[Names]]|resting|\n|9-12|{d100} crows|waiting|";
    Folder::with("s.yaml", sheet).and("t.md", tables).and("t.csv", "Item,Weight\nRope,5\nLamp,2.5\nMap,1")
}

#[test]
fn golden_sheets() {
    insta::assert_snapshot!(ends_of(
        &prep(),
        &[&["sheet", "s.yaml"], &["sheet", "a=d20", "b=@a+@x+d100", "--set", "x=d1000"]]
    ));
}

#[test]
fn golden_tables() {
    let runs: &[&[&str]] = &[
        &["table", "t.md", "road"],
        &["table", "t.md", "road", "--each"],
        &["table", "t.md", "road", "--dice", "d12"],
        &["table", "t.csv"],
    ];
    insta::assert_snapshot!(ends_of(&prep(), runs));
}

#[test]
fn golden_unique_draws() {
    let folder = Folder::with("t.txt", String::from_iter((1..=20_000).map(|room| format!("Room {room}\n"))));
    insta::assert_snapshot!(ends_of(&folder, &[&["table", "t.txt", "--unique"]]));
}

#[test]
fn golden_filtered_rows() {
    let runs: &[&[&str]] = &[
        &["4d6t3;6", "--where", "@total>=80"],
        &["d20;3", "--where", "@max>d20"],
        &["sheet", "s.yaml", "--where", "@hp>=30"],
    ];
    insta::assert_snapshot!(ends_of(&prep(), runs));
}

#[test]
fn seeds_and_the_rolls_of_one_run_are_independent() {
    let runs = ["", "1", "01", "a long seed of many words", "a long seed of many wordz"]
        .map(|seed| printed("d1000000000 d1000000000", &Settings::new(Seed::new(seed))));
    assert_eq!(std::collections::BTreeSet::from_iter(runs.iter().flat_map(|run| run.lines())).len(), 10);
}

#[test]
fn threads_never_change_the_output() {
    for line in ["4d6t3;7x60000", "Orcs: 2#d20;1x200000", "8d6/2;400000", "1/(d200000-1);3x900000"] {
        for (sort, total, format) in
            [(false, false, Format::Text), (true, true, Format::Json), (false, true, Format::Markdown)]
        {
            let [one, several] = [1, 4].map(|jobs| {
                let (mut settings, mut bytes) = (Settings::new(Seed::new("1")), Vec::new());
                (settings.sort, settings.total, settings.format, settings.jobs) =
                    (sort, total, format, NonZeroUsize::new(jobs));
                (Script::from(line).write(&settings, &mut bytes).is_ok(), bytes)
            });
            assert!(one == several, "{line} as {format:?}");
        }
    }
}

fn results_in(output: &str, format: Format, show: bool) -> Vec<String> {
    let of_line = |line: &str| -> Vec<String> {
        let cells = match format {
            Format::Json => line.split_once("\"results\":[").unwrap().1.split_once(']').unwrap().0,
            _ => line,
        };
        let cells = cells.split([' ', ',', '\t', '|']).filter(|cell| !cell.is_empty()).map(String::from);
        cells.take(if show && format != Format::Json { 1 } else { usize::MAX }).collect()
    };
    output.lines().skip(if format == Format::Markdown { 2 } else { 0 }).flat_map(of_line).collect()
}

proptest! {
    #![proptest_config(Config { cases: 150, rng_seed: RngSeed::Fixed(1991), failure_persistence: None, ..Config::default() })]

    #[test]
    fn nothing_but_the_roll_and_the_seed_decides_the_sequence(
        roll in select([ROLLS, &["normal(min=0,max=9)", "binomial(30,0.4)"]].concat()),
        seed in "[a-z0-9 ]{0,20}",
        (columns, rows) in prop_oneof![(1..9usize, 1..9usize), (1..9usize, 1..1500usize), (1..5000usize, 1..3usize)],
        format in select(&[Format::Text, Format::Csv, Format::Tsv, Format::Markdown, Format::Json][..]),
        (show, align, jobs) in (any::<bool>(), any::<bool>(), 1..4usize),
    ) {
        let mut settings = Settings::new(Seed::new(&seed));
        (settings.format, settings.show, settings.align, settings.jobs) = (format, show, align, NonZeroUsize::new(jobs));
        let output = printed(&format!("{roll};{columns}x{rows}"), &settings);
        let roll = Roll::parse(roll).unwrap();
        let expected: Vec<_> = roll.results(&settings.seed).take(columns * rows).map(|result| result.unwrap().to_string()).collect();
        prop_assert!(results_in(&output, format, show) == expected);
    }
}
