//! The hook in real shells. One that is missing is skipped, unless `ROLL_REQUIRE_SHELLS` is set.

use crate::folder::{Folder, roll};
use crate::terminal::Screen;

struct Shell {
    folder: Folder,
    screen: Screen,
}

/// Each start-up file sets a prompt, and then has a place for the test's own settings.
fn start_up_file(shell: &str, settings: &str) -> (&'static str, String) {
    match shell {
        "bash" => (
            ".bashrc",
            format!("PS1='ready% '\n{settings}\neval \"$(roll init bash)\"\neval \"$(roll init bash)\""),
        ),
        "zsh" => (
            ".zshrc",
            format!("PS1='ready%% '\n{settings}\neval \"$(roll init zsh)\"\neval \"$(roll init zsh)\""),
        ),
        _ => (
            ".config/fish/config.fish",
            format!("function fish_prompt; echo -n 'ready% '; end\n{settings}\nroll init fish | source"),
        ),
    }
}

impl Shell {
    fn start(name: &str, settings: &str) -> Option<Self> {
        let (file, contents) = start_up_file(name, settings);
        // With this folder there, fish does not set about reading every man page.
        let folder = Folder::with(file, contents).and(".local/share/fish/generated_completions/none", "");
        if folder.command(name).arg("--version").output().is_err() {
            assert!(std::env::var_os("ROLL_REQUIRE_SHELLS").is_none(), "{name} is not installed");
            return None;
        }
        let mut command = folder.command("sh");
        command.args(["-c", &format!("stty echo cols 200 rows 50; exec {name} -i")]);
        let mut screen = Screen::of(command);
        screen.wait_for("ready% ");
        Some(Self { folder, screen })
    }

    /// Presses the keys, and gives what the command that they end with has written to `out`.
    fn enter(&mut self, keys: &str) -> String {
        self.screen.press(&format!("{keys}\r"));
        self.screen.press("echo fin''ished\r");
        self.screen.wait_for("finished");
        self.screen.wait_for("ready% ");
        let written = std::fs::read_to_string(self.folder.path("out")).unwrap_or_else(|_| "nothing".into());
        let _ = std::fs::remove_file(self.folder.path("out"));
        written
    }
}

fn notation_works_as_typed(name: &str, settings: &str) -> Option<Shell> {
    let mut shell = Shell::start(name, settings)?;
    for line in ["4d6t3;6x10", "12d50<<35>>10", "(d6+1)*2", "7d10!!k3", "odds d20+5>=15", "/?", "3#d6"] {
        let expected = roll(&[Vec::from_iter(line.split(' ')), vec!["--seed", "1"]].concat());
        assert_eq!(shell.enter(&format!("roll {line} --seed 1 >> out")), expected, "{name}: {line}");
    }
    assert_eq!(shell.enter("roll d1;1 x 3 | sort > out"), "1\n1\n1\n");
    assert_eq!(shell.enter("roll d1;2 >out; echo a >>out && roll 2d1 2>/dev/null >>out"), "1 1\na\n2\n");
    assert_eq!(shell.enter("roll d1;2 --seed \"$HOME\" \\\r--total >out"), "1 1 = 2\n");
    assert_eq!(shell.enter("echo 'a\rroll d6;2\r' >out"), "a\nroll d6;2\n\n");
    assert_eq!(shell.enter("roll 3d1;2 >>out\r\u{1b}[A"), "3 3\n3 3\n");
    Some(shell)
}

#[test]
fn bash_takes_notation_as_typed() {
    let Some(mut bash) = notation_works_as_typed("bash", "") else { return };
    assert_eq!(bash.enter("false last\recho $? $_ >out"), "1 last\n");
    assert_eq!(bash.enter("cat >out <<END\rroll d6;2\rEND"), "roll d6;2\n");
    assert_eq!(bash.enter("roll d1 --tot\t>out"), "1\n= 1\n");
}

#[test]
fn zsh_takes_notation_as_typed() {
    let Some(mut zsh) = notation_works_as_typed("zsh", "bindkey -e; autoload -U compinit; compinit -u")
    else {
        return;
    };
    assert_eq!(zsh.enter("echo $_comps[roll] >out"), "_roll\n");
}

#[test]
fn fish_takes_notation_as_typed() {
    let Some(mut fish) = notation_works_as_typed("fish", "") else { return };
    assert_eq!(fish.enter("complete -C 'roll --tot' | cut -f1 >out"), "--total\n");
}

#[test]
fn vi_mode_keeps_working() {
    for (name, settings) in [("bash", "set -o vi"), ("zsh", "bindkey -v"), ("fish", "fish_vi_key_bindings")] {
        let Some(mut shell) = Shell::start(name, settings) else { continue };
        assert_eq!(shell.enter("roll d1;2 >out"), "1 1\n", "{name}");
        shell.screen.press("roll d1;3 >outx\u{1b}");
        // A key right after Esc would be taken for one with Alt.
        std::thread::sleep(std::time::Duration::from_millis(500));
        assert_eq!(shell.enter("x"), "1 1 1\n", "{name}");
    }
}

#[test]
fn the_users_own_binding_of_enter_keeps_working() {
    for (name, settings) in [
        ("bash", r#"bind -x '"\C-t": echo "own" >>out'; bind '"\C-m": "\C-t\C-j"'"#),
        ("zsh", "bindkey -e; own() { echo own >>out; zle accept-line }; zle -N own; bindkey '^M' own"),
        ("fish", r"function fish_user_key_bindings; bind \r 'echo own >>out; commandline -f execute'; end"),
    ] {
        let Some(mut shell) = Shell::start(name, settings) else { continue };
        shell.screen.press("roll d1;2 >>out; echo ro''lled\r");
        shell.screen.wait_for("rolled");
        assert_eq!(shell.folder.read("out"), "own\n1 1\n", "{name}");
    }
}
