//! Answers chat lines, as a bot would: `echo '!roll d20+@dex' | cargo run --example chat`

use std::io::BufRead;

use dicemaster::{Context, Limits, Result, Roll};
use rand::SeedableRng;

const OMENS: &str = "# Omen\n- a crow on the gate\n- {d4+1} black candles\n";

fn answer(line: &str, context: &Context, generator: &mut impl rand::Rng) -> Result<Option<String>> {
    Ok(Some(match line.split_once(' ') {
        Some(("!roll", notation)) => {
            let rolled = Roll::parse_in(notation, context)?.roll(generator)?;
            let kept_d20s =
                rolled.pools().filter(|pool| pool.notation.contains("d20")).flat_map(|pool| pool.dice);
            let is_natural_20 = kept_d20s.filter(|die| !die.is_dropped).any(|die| die.faces == [20.into()]);
            format!("{rolled}{}", if is_natural_20 { " — a natural 20!" } else { "" })
        }
        Some(("!mean", notation)) => format!("{:.2}", Roll::parse_in(notation, context)?.odds()?.mean),
        _ => return Ok(None),
    }))
}

fn main() -> Result<(), Box<dyn std::error::Error>> {
    // Strangers type these lines, so the limits are low, and links reach only this one text.
    let mut context = Context::default();
    context.limits = Limits::default().dice(1000).work(1_000_000);
    context.set("dex=3")?;
    context.add_text("omens.md", OMENS)?;

    let mut generator = rand_chacha::ChaCha8Rng::try_from_rng(&mut rand::rngs::SysRng)?;
    for line in std::io::stdin().lock().lines() {
        match answer(&line?, &context, &mut generator) {
            Ok(reply) => reply.into_iter().for_each(|reply| println!("{reply}")),
            Err(error) => println!("{}; {}", error.message(), error.help().unwrap_or("try again")),
        }
    }
    Ok(())
}
