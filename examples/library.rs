//! Rolls and odds from a program: `cargo run --example library`

use dicemaster::{Roll, Script, Seed, Settings};

fn main() -> dicemaster::Result<()> {
    let score = Roll::parse("4d6t3")?;
    for result in score.results(&Seed::random()?).take(3) {
        println!("a score of {}", result?);
    }
    println!("the mean is {:.2}", score.odds()?.mean);

    let mut settings = Settings::new(Seed::new("the same every time"));
    settings.sort = true;
    Script::from("Party: 4d6t3;6x4").write(&settings, &mut std::io::stdout())
}
