use std::collections::BTreeMap;

use super::{Picker, Request, row_keys};
use crate::diagnostic::{Place, Reader, Result, Span};
use crate::table::{Document, Layout};
use crate::wording::joined;

fn document(file: &str, text: &str) -> Document {
    Document::read(Reader::default().supplied(file, text).unwrap()).unwrap()
}

/// The die of the first table, and the text and chance of each row that can come up.
fn infer(document: &Document, dice: Option<&str>) -> Result<(String, Vec<(String, f64)>)> {
    let shape = document.shape(0)?;
    let view = &shape.views(Request::default())?[0];
    let place = Place::typed(dice.unwrap_or_default());
    let picker = Picker::new(view, dice.map(|dice| (dice, &place)), &mut |notation, _| {
        Ok((row_keys::plan(notation).expect(notation), Span { start: 0, end: 0 }))
    })?;
    let text = |row| joined(view.columns.iter().map(|&column| view.cell(row, column)), " | ");
    let rows = picker
        .chances()
        .into_iter()
        .enumerate()
        .map(|(row, chance)| (text(row), chance))
        .filter(|(_, chance)| *chance > 0.0);
    Ok((picker.notation.clone(), rows.collect()))
}

fn shares(file: &str, text: &str) -> String {
    let mut shares = BTreeMap::<String, f64>::new();
    for (entry, chance) in infer(&document(file, text), None).expect(text).1 {
        *shares.entry(entry).or_default() += chance;
    }
    joined(shares.iter().map(|(entry, chance)| format!("{entry} {chance:.4}")), ", ")
}

fn described(document: &Document, dice: Option<&str>) -> String {
    let inferred = match infer(document, dice) {
        Ok((die, rows)) => {
            format!(
                "{die}: {}",
                joined(rows.iter().map(|(entry, chance)| format!("{entry} ({chance:.3})")), ", ")
            )
        }
        Err(error) => format!("refused: {}", error.to_string().lines().next().unwrap_or_default()),
    };
    format!("{:?}\n    {inferred}\n", document.source.text)
}

fn all_described(file: &str, texts: &[&str]) -> String {
    texts.iter().map(|text| described(&document(file, text), None)).collect()
}

#[test]
fn the_chances_are_the_tables_own() {
    for (heading, header, keys, weights) in [
        ("", "2d6", ["2–4", "5+"], [6, 30]),
        ("", "**dice: 1d8**", ["**1**", "2 - 8"], [1, 7]),
        ("", "d%", ["01-90", "91—00"], [9, 1]),
        ("", "d100", ["00-09", "10-99"], [1, 9]),
        ("", "d10", ["1-9", "0"], [9, 1]),
        ("", "4dF", ["-4 - -1", "0 or more"], [31, 50]),
        ("", "d66 Roll", ["11-16", "21-66"], [1, 5]),
        ("", "d66", ["1-11", "12-66"], [1, 5]),
        ("", "Roll (d12 + d8)", ["2-4", "5-20"], [6, 90]),
        ("# Mood (2d4)", "Roll", ["2", "3-8"], [1, 15]),
        ("", "Roll", ["0", "1-3"], [1, 3]),
        ("", "", ["2", "3-12"], [1, 35]),
        ("", "#", ["3-10", "11-18"], [1, 1]),
        ("", "Roll", ["11-26", "31-66"], [1, 2]),
        ("", "Roll", ["111-166", "211-666"], [1, 5]),
        ("", "d1000000000000", ["1-250000000000", "250000000001+"], [1, 3]),
    ] {
        let table = format!(
            "{heading}\n| {header} | X |\n|-|-|\n| {} | a |\n| – | never |\n| {} | b |\n",
            keys[0], keys[1]
        );
        let chance = |row: usize| f64::from(weights[row]) / f64::from(weights[0] + weights[1]);
        assert_eq!(shares("t.md", &table), format!("a {:.4}, b {:.4}", chance(0), chance(1)), "{table}");
    }
}

#[test]
fn every_shape_of_one_table_rolls_alike() {
    let shapes: &[(&str, &str)] = &[
        (
            "t.md",
            "---\ntitle: x\ntags:\n- y\n---\nProse.\n\n| | |\n|-|-|\n| **d4** | Find |\n| 1-3 | Rope |\n| | |\n| 4 | *Lamp* |",
        ),
        ("t.md", "|d4|Find|d4|Find|\n|-|-|-|-|\n|1|Rope|4|Lamp|\n|2-3|Rope|||"),
        ("t.md", "|d4|1-3|4|\n|-|-|-|\n|Find|Rope|Lamp|"),
        ("t.md", "|1|2|3|4|\n|-|-|-|-|\n|Rope|Rope|Rope|Lamp|"),
        ("t.md", "|1-3|Rope|\n|-|-|\n|4|Lamp|"),
        ("t.md", "|Find|d4|\n|-|-|\n|Rope|1-3|\n|Lamp|4|"),
        ("t.md", "|Roll|Find|\n|-|-|\n|1-3|Rope|\n\n\n|4|[Lamp](lamp.md)|"),
        ("t.md", "> |d4|Find|\n> |-|-|\n> |1-3|<b>Rope</b>|\n> |4|`Lamp`|"),
        ("t.md", "1. Rope\n1. Rope\n\n1. Rope\n1. Lamp"),
        ("t.md", "1. Lamp\n2-4. Rope"),
        ("t.md", "|Roll|Find|\n|-|-|\n|1-3|Rope|\n\n\\page\n\n|Roll|Find|\n|-|-|\n|4|Lamp|"),
        (
            "t.html",
            "<table><tr><th>d4<th>X<th>d4<th>X<tr><td>1<td>Rope<td>4<td>Lamp<tr><td>2-3<td>Rope<td colspan=2>",
        ),
        ("t.txt", "d4\nFind\n1-3\nRope\n4\nLamp"),
        ("t.md", "1. Lamp\n\n2-3. Rope\n4. Rope\n\n3-5 players is best."),
        ("t.md", "1-2. Rope\n3. Rope\n\n4. Lamp"),
        ("t.md", "1. Rope\n2-3 Rope\n4. Lamp"),
        ("t.md", "- 1,2, 3: Rope\n- (4) Lamp"),
        ("t.md", "- 1-3 - ==Rope== ^one\n- 4 - Lamp %% cursed %%"),
        ("t.md", "|d4|Find|\n|-|-|\n|1-3|Rope|\n|4|Lamp|\n^finds"),
        ("t.txt", "2d2 Finds\n2 Lamp\n3 Rope\n4 Rope"),
        ("t.txt", "Finds\n1-3\tRope\n4\tLamp"),
        ("t.csv", "Min,Max,Find\n1,3,Rope\n4,,Lamp"),
        ("t.md", "- 1-3: Rope\n- 4: Lamp"),
        ("t.md", "# Finds (2d2)\n- Lamp\n- Rope\n- Rope"),
        ("t.txt", "Rope\r\n\r\n Rope \r\nRope\r\nLamp"),
        ("t.txt", "1-3 Rope\n4 Lamp"),
        ("t.txt", "d4\tFind\n1-3\tRope\n4\tLamp\n"),
        ("t.txt", "d4|Find\n-|-\n1-3|Rope\n4|Lamp"),
        ("T.CSV", "D4;Find;;\r\n1-3;Rope;;\r\n;;;\r\n4;Lamp;;\r\n"),
        ("t.csv", "Finds, by depth\n\nd4;Find\n1-3;Rope\n4;Lamp"),
        ("t.csv", "Finds,,\n,,\n,Roll,Find\n,\"1,2\",Rope\n,3,Rope\n,4,Lamp"),
        ("t.csv", "sep=;\nd4;Find\n1-3;Rope\nd4;Find\n4;Lamp"),
        ("t.csv", "Finds\n1-3,Rope\n4,Lamp"),
        ("t.csv", "Finds\nWEIGHT; Item\n0,75; Rope\n0,25; Lamp"),
        ("t.csv", "```csv\nLoot,Odds\nItem,Weight\nRope,3.0E+00\nLamp,1\nTotal,4\n```"),
        ("t.tsv", "d4,Find\n1-3,Rope\n4,Lamp"),
        ("t.csv", "Item,Probability\nRope,75%\nLamp,25%"),
        ("t.md", "Not 1d4.\n\nRoll 2d2 - 1, and be\nquick.\n\n|Roll|Find|\n|-|-|\n|1-2|Rope|\n|3|Lamp|"),
        ("t.csv", "Loot,Odds\nItem,Chance\nRope,3\nLamp,1"),
        ("t.csv", "Item\nRope\nRope\nRope\nLamp"),
        ("t.tsv", "Item\tWeight\r\nRope\t75%\r\nLamp\t25%\r\nMap\t0\r\n"),
    ];
    for (file, contents) in shapes {
        assert_eq!(shares(file, contents), "Lamp 0.2500, Rope 0.7500", "{contents}");
    }
}

#[test]
fn markdown_rows_are_found_on_evidence() {
    insta::assert_snapshot!(all_described(
        "t.md",
        &[
            "| | |\n|-|-|\n|Lantern|10|\n|Rope|5|",
            "| | |\n|-|-|\n|Dagger|d4|\n|Sword|d8|",
            "| | |\n|-|-|\n|**Item**|**Use**|\n|Rope|climb|",
            "| | |\n|-|-|\n|Omen|Sign|\n|1|crow|\n|2|comet|",
            "|Item|Cost|Item|Cost|\n|-|-|-|-|\n|Awl|2|Net|9|\n|Bell|7|||",
            "|d4|Trade|||\n|-|-|-|-|\n|1|a|3|c|\n|2|b|4|d|",
            "|Omen|Beast|HD|\n|-|-|-|\n|1|rat|1-2|\n|2|lynx|3-4|",
            "# Coins (d2)\n- 1 gp\n- 2 gp",
            "- 1-3 a\n- 4 b",
        ]
    ));
}

#[test]
fn spreadsheet_rows_and_chances_are_found_on_evidence() {
    insta::assert_snapshot!(all_described(
        "t.csv",
        &[
            "Sword,15 gp\nDagger,2 gp",
            "Boat,Crew\nRaft,1\nGalley,2-80",
            "Cover,AC\nHalf,2\nTotal,9",
            "d2,X,\n1,a,\n2,b,3",
            "From,To,Miles\nAsh,Elm,30",
            "Cost,Item\n5,Rope\n50,Lamp",
            "d2,Level,Item\n1,1,Rope\n2,2,Lamp",
            "Monster,Chance,Notes\nRat,3,small\nOgre,1,large",
            "Monster,%\nRat,90\nOgre,10",
            "Monster,Chance\nRat,90%\nOgre,20%",
            "%,Monster\n01-90,Rat\n91-00,Ogre",
            "Item,Weight\nRope,10 lb\nPin,1 lb",
            "Item,Cost,Weight\nPlate,9,65\nPin,3,1",
            "Item,Weight,Notes\nRope,3,dry\nLamp,1,lit",
            "Find;Weight\na;1,500\nb;0,5",
            "Find;Weight\na;1,500\nb;500",
            "Find;Weight\na;1.5\nb;0,5",
        ]
    ));
}

#[test]
fn only_a_label_may_stand_beside_the_die() {
    let headers = [
        "Effect on 1d6",
        "d6 Half-elf",
        "W6",
        "2W3 Wurf",
        "d6 - Wis",
        "d6-Wis",
        "d6/d12",
        "d6 or d12",
        "2d6 keep highest",
        "d6 (advantage)",
        "d6 plus level",
    ];
    let tables = headers.map(|header| format!("{header},X\n1-2,a\n3-6,b"));
    insta::assert_snapshot!(all_described("t.csv", &tables.each_ref().map(String::as_str)));
}

#[test]
fn the_first_die_that_fits_in_the_line_above_is_rolled() {
    let described = ["Every 1d4 hours, roll d4 + d8.", "Roll 2d6.", "Roll a d20."].map(|line| {
        let mut document = document("t.csv", "Roll,X\n2-6,a\n7-12,b");
        document.tables[0].surroundings.line_above = line.into();
        format!("{line} {}", described(&document, None))
    });
    insta::assert_snapshot!(described.concat());
}

#[test]
fn other_dice_read_the_keys_as_the_tables_own_would() {
    let described = [
        ("d4,X\n1-2,a\n3,b\n4,c", "+1"),
        ("Roll,X\n0,a\n1-3,b", "-1"),
        ("X\na\nb\nc", "+1"),
        ("Roll,X\n11-16,a\n21-66,b", "d66"),
        ("Roll,X\n0,a\n1-9,b", "d10"),
    ]
    .map(|(text, dice)| format!("{dice} {}", described(&document("t.csv", text), Some(dice))));
    insta::assert_snapshot!(described.concat());
}

#[test]
fn foundry_rolls_again_past_the_last_range() {
    let tables = ["1d4,X\n1,a\n2-3,b", "2d3,X\n2-3,a\n4-5,b", ",X\n2,a\n3-12,b", "1d3,X\n1-2,a\n2-3,b"];
    let described = tables.map(|text| {
        let mut document = document("t.csv", text);
        document.tables[0].layout = Layout::Foundry;
        described(&document, None)
    });
    insta::assert_snapshot!(described.concat());
}

#[test]
fn each_is_suggested_only_until_it_is_given() {
    let mut document = document("t.csv", "First,Last\na,x");
    document.tables[0].surroundings.line_above = "Roll once for each column.".into();
    let warnings =
        |each| document.shape_for(0, Some(Request { each, ..Request::default() })).unwrap().warnings;
    assert!(warnings(false)[0].contains("--each") && warnings(true).is_empty());
}

#[test]
fn a_first_row_is_lost_only_to_evidence_of_a_header() {
    for (file, contents) in [
        ("t.md", "| | |\n|-|-|\n| | |\n|Lamp|5|\n|Rope|9|"),
        ("t.md", "| | |\n|-|-|\n|<b>Item</b>|**Cost**|\n|Lamp|5|\n|Rope|9|"),
        ("t.html", "<table><tr><th><th><tr><td>Lamp<td>5<tr><td>Rope<td>9"),
        ("t.html", "<table><tr><th>Lamp<td>5<tr><th>Rope<td>9"),
        ("t.html", "<table><tr><td>Item<td>Cost<tr><td>Lamp<td>5<tr><td>Rope<td>9"),
        ("t.html", "<table><thead><tr><td>Item<td>2024<tbody><tr><td>Lamp<td>5<tr><td>Rope<td>9"),
    ] {
        assert_eq!(shares(file, contents), "Lamp | 5 0.5000, Rope | 9 0.5000", "{contents}");
    }
    for header in ["", "<tr><td><b>Item</b>"] {
        let page = format!("<table>{header}<tr><td>Lamp<tr><td>Rope");
        assert_eq!(shares("t.html", &page), "Lamp 0.5000, Rope 0.5000", "{page}");
    }
}

#[test]
fn a_die_above_is_refused_if_words_change_it() {
    for above in
        ["Roll d6 with advantage.", "Roll a d6 twice and take the lower.", "# Mood (d6, drop lowest)"]
    {
        let table = document("t.md", &format!("{above}\n\n|Roll|X|\n|-|-|\n|1-3|a|\n|4-6|b|"));
        assert!(described(&table, None).contains("not certain"), "{above}");
    }
}
