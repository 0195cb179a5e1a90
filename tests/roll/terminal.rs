//! The menu, the prompt and colour, in a real pseudo-terminal.

use std::os::unix::fs::PermissionsExt;
use std::process::Command;

use rexpect::session::{PtySession, spawn_command};

use crate::folder::{Folder, ROLL, assert_says, roll};

const MENU: &str = "Press 1, 2, 3 or 4: ";

pub struct Screen(PtySession);

impl Screen {
    pub fn of(command: Command) -> Self {
        let mut session = spawn_command(command, Some(60_000)).unwrap();
        // An interactive shell ignores the polite signal.
        session.process_mut().set_kill_timeout(Some(0));
        Self(session)
    }

    pub fn roll(folder: &Folder, arguments: &[&str]) -> Self {
        let mut command = folder.command(ROLL);
        command.args(arguments);
        Self::of(command)
    }

    /// What comes before the text.
    #[track_caller]
    pub fn wait_for(&mut self, text: &str) -> String {
        self.0.exp_string(text).unwrap().replace('\r', "")
    }

    pub fn press(&mut self, keys: &str) {
        self.0.send(keys).and_then(|_| self.0.flush()).unwrap();
    }

    /// Waits for each question, and answers it.
    #[track_caller]
    pub fn answer(&mut self, dialogue: &[(&str, &str)]) {
        for (question, keys) in dialogue {
            self.wait_for(question);
            self.press(keys);
        }
    }

    pub fn rest(mut self) -> String {
        self.0.exp_eof().unwrap().replace('\r', "")
    }
}

fn with_program(name: &str, script: &str) -> Folder {
    let folder = Folder::with(&format!("bin/{name}"), format!("#!/bin/sh\n{script}\n"));
    std::fs::set_permissions(folder.path("bin").join(name), PermissionsExt::from_mode(0o755)).unwrap();
    folder
}

#[test]
fn fast_rolling_explains_a_bad_answer_and_asks_again() {
    let folder = Folder::empty();
    let mut screen = Screen::roll(&folder, &["--seed", "1"]);
    screen.answer(&[
        (MENU, "9"),
        ("not one of the choices", "1"),
        ("Roll (", "2d6k3\r"),
        ("has only 2", "4d6t3\r"),
    ]);
    screen.answer(&[("3 to 18", "six\r"), ("1 or more", "6\r"), ("Rows [1]", "2\r"), ("S screen", "S")]);
    assert_says(&screen.wait_for("Press any key"), &[&roll(&["4d6t3;6x2", "--seed", "1", "--align"])]);
    screen.press("x");
    screen.answer(&[(MENU, "4")]);
    screen.rest();
}

#[test]
fn a_file_is_appended_to_on_a_line_of_its_own() {
    let folder = Folder::with("STATS.NPC", "12");
    let mut screen = Screen::roll(&folder, &[]);
    screen.answer(&[
        (MENU, "1"),
        ("Roll (", "10d1;2\r"),
        ("F file", "f"),
        ("File name", "no/such\r"),
        ("another name", "STATS.NPC\r"),
    ]);
    screen.answer(&[("Added", "1d1\r\r\rfnew\r"), ("Added", "4")]);
    screen.rest();
    assert_eq!([folder.read("STATS.NPC"), folder.read("new")], ["12\n10 10\n", "1\n"]);
}

#[test]
fn results_go_to_the_printer_or_else_stay_on_screen() {
    let working = with_program("lp", "cat > paper");
    let mut screen = Screen::roll(&working, &[]);
    screen.answer(&[(MENU, "177d1\r2\r\rp"), ("Sent to the printer", "4")]);
    screen.rest();
    assert_eq!(working.read("paper"), "77 77\n");

    let broken = with_program("lp", "echo out of paper >&2; exit 1");
    Screen::roll(&broken, &[]).answer(&[
        (MENU, "177d1\r2\r\rp"),
        ("out of paper", ""),
        ("could not be printed", ""),
        ("77 77", ""),
    ]);
}

#[test]
fn simplified_rolling_ends_with_the_command_line() {
    let folder = Folder::empty();
    let mut screen = Screen::roll(&folder, &[]);
    screen.answer(&[
        (MENU, "2"),
        ("sides", "6\r"),
        ("How many dice", "4\r"),
        ("keep", "5\r"),
        ("from 1 to 4", "3\r"),
        ("constant", "-1\r"),
    ]);
    screen.answer(&[
        ("more dice", "y"),
        ("sides", "8\r\r\r\r"),
        ("more dice", "n"),
        ("Columns", "6\r10\r"),
        ("S screen", "s"),
    ]);
    screen.wait_for("roll '4d6t3-1+1d8;6x10'");
}

#[test]
fn escape_returns_to_the_menu_from_any_question() {
    let folder = Folder::empty();
    let mut screen = Screen::roll(&folder, &[]);
    for (keys, question) in [
        ("1", "Roll ("),
        ("1d6\r", "Columns"),
        ("1d6\r\r\r", "S screen"),
        ("1d6\r\r\rf", "File name"),
        ("2", "sides"),
    ] {
        screen.answer(&[(MENU, keys), (question, "\u{1b}")]);
    }
    screen.answer(&[(MENU, "\u{1b}"), ("4  Exit", ""), (MENU, "\u{3}")]);
    screen.rest();
}

#[test]
fn the_terminal_is_restored_when_the_menu_is_killed() {
    let folder = Folder::empty();
    let mut command = folder.command("sh");
    command.args(["-c", "stty -g > before; sh -c 'echo $$ > pid; exec roll'; stty -g > after"]);
    let mut screen = Screen::of(command);
    screen.wait_for(MENU);
    assert!(folder.command("sh").args(["-c", "kill $(cat pid)"]).status().unwrap().success());
    screen.rest();
    assert_eq!(folder.read("after"), folder.read("before"));
}

#[test]
fn help_comes_a_screen_at_a_time() {
    let folder = Folder::empty();
    let mut screen = Screen::roll(&folder, &[]);
    screen.answer(&[(MENU, "3"), ("A mass dice roller", "")]);
    assert_eq!(screen.wait_for("Press any key for more").lines().count(), 24);
    screen.press(" ");
    screen.answer(&[("for more", " "), ("Quote rolls", ""), ("for the menu", " "), (MENU, "4")]);
    screen.rest();
}

#[test]
fn the_menu_rolls_again_with_new_dice_and_up_recalls_the_roll() {
    let folder = Folder::empty();
    let mut screen = Screen::roll(&folder, &["--seed", "1"]);
    screen.answer(&[(MENU, "1Big: d1000000\r\r\r"), ("S screen", "s")]);
    let mut result = |key| {
        screen.wait_for("Big: ");
        let result = screen.wait_for("\n");
        screen.answer(&[("R to roll again", key)]);
        result
    };
    assert_ne!(result("r"), result(" "));
    screen.answer(&[(MENU, "1"), ("Roll (", "\u{1b}[A\r"), ("1000000-sided", "")]);
}

#[test]
fn only_a_terminal_marks_the_natural_20_and_1_of_a_d20_that_is_kept() {
    let folder = Folder::empty();
    let shown = |roll| Screen::roll(&folder, &["-v", "-n", "200", "--seed", "1", roll]).rest();
    let advantage = shown("2d20kh1");
    assert!(advantage.contains("nat 20") && advantage.contains("(1)") && !advantage.contains("(nat"));
    assert_says(&shown("d20"), &["[nat 1]", "[nat 20]", "[19]"]);
    assert!(!shown("d21").contains("nat") && !roll(&["-v", "-n", "200", "--align", "d20"]).contains("nat"));
}

#[test]
fn a_terminal_gets_columns_and_colour_unless_no_color_is_set() {
    let folder = Folder::empty();
    assert_eq!(
        Screen::roll(&folder, &["d20;4x9", "--seed", "1"]).rest(),
        roll(&["d20;4x9", "--seed", "1", "--align"])
    );
    for arguments in [&["d0"][..], &["odds", "d4"]] {
        assert!(Screen::roll(&folder, arguments).rest().contains("\u{1b}["));
        let mut plain = folder.command(ROLL);
        plain.args(arguments).env("NO_COLOR", "1");
        assert!(!Screen::of(plain).rest().contains('\u{1b}'));
    }
}

#[test]
fn a_long_redirected_run_shows_its_progress_and_the_time_left() {
    let folder = Folder::empty();
    let mut command = folder.command("sh");
    command.args(["-c", "exec roll --jobs 1 -n 999999999999 d6 > /dev/null"]);
    let mut screen = Screen::of(command);
    screen.wait_for("0%, ");
    let left = screen.wait_for(" left");
    assert!(!left.ends_with('s'), "a trillion dice take more than {left}");
}
