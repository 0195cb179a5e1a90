//! What the shell hook makes of a command line.

use crate::folder::roll;

fn quoted(line: &str) -> String {
    roll(&["init", "bash", &format!("--quote={line}")])
}

#[test]
fn notation_gets_quotes() {
    for expected in [
        "roll '4d6t3;6x10' >> STATS.NPC",
        "roll 'd6;1' x 10 | sort",
        "roll 'd6;1x10'|sort",
        "roll '12d50<<35>>10'",
        "roll '(d6+1)*2'",
        "roll '7d10!!k3'",
        "roll odds 'd20+5>=15'",
        "roll '/?'",
        "roll '4d6!k3>=12'",
        "roll '3d6*2' '*' 2 2>/dev/null",
        "roll '4d6t3;6'; ls",
        "roll '4d6t3;6'>out",
        "roll '4d6t3;6' && ls # note",
        "roll '6#d20' # note",
        "roll '6d6>>' | sort",
        "roll Goblin HP: '2d6;10' --seed \"$seed\" -n $n",
        "roll \"Goblin HP:\" '2d6;10'",
        "roll 4d6t3 6x10 --where '@total>=70'",
        "roll '--set=x=(d6+1)*2' @x",
        "roll odds 'd20>=10' '&&' 'd20>=15'",
        "roll sheet *.yaml 'hit=d20+4>=18' '_n=(d4)d6'",
        "roll table ~/t.md --dice '2d6*2'",
        "roll 'd6;2'\necho d6;2",
    ] {
        assert_eq!(quoted(&expected.replace('\'', "")), expected);
        assert_eq!(quoted(expected), expected);
    }
}

#[test]
fn the_shells_own_meanings_stand() {
    for line in [
        "roll d6; ls",
        "roll d6;ls",
        "roll d6 && ls",
        "roll d6 && df",
        "roll d6||true",
        "roll d6 &",
        "roll d6 2>/dev/null",
        "roll d6 2>&1",
        "roll d6 >out",
        "roll d6>e",
        "roll d6 >5",
        "roll 3d6 >> 5",
        "roll 3d6>> 5",
        "roll d20 >= 5",
        "roll <script",
        "roll d6; echo Note: d6",
        "roll d6 | grep a: d6",
        "roll ${n}d6;3",
        "roll $(echo d6;2)",
        "roll `echo d6;2`",
        "roll \"d6;2\"",
        "roll d6\\;2",
        "roll Bob's: d6;2",
        "roll !!",
        "roll (d6)*2>=7 oops",
        "roll -f *.roll",
        "roll --seed a;2 d6",
        "rolling d6;2",
    ] {
        assert_eq!(quoted(line), line);
    }
}
