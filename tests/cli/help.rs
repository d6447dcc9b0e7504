//! What the program says of itself.

use crate::sandbox::Sandbox;

fn commands(sandbox: &Sandbox) -> Vec<String> {
    let help = sandbox.ok("--help").stdout;
    let lines = help.lines().skip_while(|&line| line != "Commands:").skip(1);
    let names = lines.map_while(|line| line.split_whitespace().next());
    let commands: Vec<String> = names.filter(|&name| name != "help").map(str::to_owned).collect();
    assert!(commands.contains(&"run".to_owned()), "{help}");
    commands
}

#[test]
fn every_command_has_an_example() {
    let sandbox = Sandbox::new();
    for command in commands(&sandbox) {
        let help = sandbox.ok(&format!("{command} --help")).stdout;
        let examples = help.split_once("Example").map_or("", |(_, examples)| examples);
        assert!(examples.contains(&format!("gridsweep {command}")), "{help}");
    }
}

#[test]
fn completions_know_every_command() {
    let sandbox = Sandbox::new();
    for shell in ["bash", "zsh", "fish", "powershell", "elvish"] {
        let script = sandbox.ok(&format!("completions {shell}")).stdout;
        assert!(commands(&sandbox).iter().all(|command| script.contains(command)), "{shell}");
    }
}
