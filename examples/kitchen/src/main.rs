//! An agent as one impl block: `cargo run -p kitchen -- scale-recipe "1.5: 200 g flour, 2 eggs"`.

use std::process::ExitCode;

use a2a_card::{manifest, skill};

struct Kitchen {
    /// Ovens are set in steps of this many degrees.
    dial_step: f64,
}

/// Scales recipes and converts oven temperatures. Does not suggest dishes.
#[manifest(name = "Kitchen Helper", interface(url = "https://agents.example.com/kitchen"))]
impl Kitchen {
    /// Multiplies each quantity in a list of ingredients by a factor.
    #[skill(tags = ["recipes", "scaling", "portions"], examples = ["1.5: 200 g flour, 2 eggs"])]
    fn scale_recipe(&self, request: &str) -> Option<String> {
        let (factor, ingredients) = request.split_once(':')?;
        let factor: f64 = factor.trim().parse().ok()?;
        let scale = |word: &str| match word.parse::<f64>() {
            Ok(amount) => ((amount * factor * 100.0).round() / 100.0).to_string(),
            Err(_) => word.to_owned(),
        };
        Some(ingredients.split_whitespace().map(scale).collect::<Vec<_>>().join(" "))
    }

    /// Converts an oven temperature between Celsius and Fahrenheit.
    #[skill(id = "oven-temperature", tags = ["oven", "temperature"], examples = ["350 F"])]
    fn convert(&self, request: &str) -> Option<String> {
        let (degrees, unit) = request.trim().split_once(' ')?;
        let degrees: f64 = degrees.parse().ok()?;
        let (exact, unit) = match unit {
            "F" => ((degrees - 32.0) / 1.8, "C"),
            "C" => (degrees * 1.8 + 32.0, "F"),
            _ => return None,
        };
        Some(format!("{} {unit}", (exact / self.dial_step).round() * self.dial_step))
    }
}

impl Kitchen {
    fn answer(&self, skill: &str, request: &str) -> Option<String> {
        match skill {
            _ if skill == Self::SCALE_RECIPE_SKILL.id() => self.scale_recipe(request),
            _ if skill == Self::CONVERT_SKILL.id() => self.convert(request),
            _ => None,
        }
    }
}

fn main() -> ExitCode {
    let arguments: Vec<_> = std::env::args().skip(1).collect();
    if let [skill, request] = arguments.as_slice()
        && let Some(answer) = (Kitchen { dial_step: 5.0 }).answer(skill, request)
    {
        println!("{answer}");
        return ExitCode::SUCCESS;
    }
    for skill in Kitchen::CARD.skills() {
        eprintln!("try: kitchen {} {:?}", skill.id(), skill.examples()[0]);
    }
    ExitCode::FAILURE
}

#[test]
fn each_skill_answers_its_own_example() {
    let kitchen = Kitchen { dial_step: 5.0 };
    let answer = |skill: &a2a_card::Skill| kitchen.answer(skill.id(), skill.examples()[0]).unwrap();
    let answers: Vec<_> = Kitchen::CARD.skills().iter().map(answer).collect();
    assert_eq!(answers, ["300 g flour, 3 eggs", "175 C"]);
}
