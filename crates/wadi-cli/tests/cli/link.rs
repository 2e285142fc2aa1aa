use crate::Folder;

const TEMPLATE: &str = r#"{{ key "name" }} {{ with nomadVar "nomad/jobs/example" }}{{ .csv }}{{ end }}"#;

#[test]
fn files_become_a_link_and_come_back() {
    let folder = Folder::with(&[("a.tpl", TEMPLATE)]);
    let link = folder.run("link a.tpl --stores stores.json --base https://example.com/w/").exits(0).says("--mask").out;
    assert!(link.starts_with("https://example.com/w/#v1="));
    assert_eq!(folder.run(&format!("link {link}")).exits(0).json()["files"]["main.tpl"], TEMPLATE);
    assert_eq!(folder.pipe(&link, "render -").exits(0).out, "Tim plum,fig");

    folder.run(&format!("link {link} --out back")).exits(0);
    assert_eq!(folder.run("render back/main.tpl --stores back/stores.json").exits(0).out, "Tim plum,fig");
    assert_eq!(folder.run("render back/scenario.json").exits(0).out, "Tim plum,fig");
}

#[test]
fn masking_takes_the_chosen_values_out() {
    let folder = Folder::with(&[("a.tpl", TEMPLATE)]);
    let rendered = |mask| {
        folder.pipe(&folder.run(&format!("link {mask} a.tpl --stores stores.json")).exits(0).out, "render -").out
    };
    assert_eq!(rendered("--mask"), "Tim xxxx,xxx");
    assert_eq!(rendered("--mask=all"), "Xxx xxxx,xxx");
}

#[test]
fn a_link_opens_as_a_chat_program_passes_it_on_and_names_its_placeholders() {
    let folder = Folder::with(&[("a.tpl", TEMPLATE)]);
    let link = folder.run("link a.tpl --stores stores.json --mask").exits(0).out;
    let passed_on = format!("{}).", link.trim().replace('=', "%3D"));
    for command in ["render", "check", "link"] {
        folder.run(&format!("{command} {passed_on}")).exits(0).says("placeholders: Nomad variable nomad/jobs/example");
    }
}

#[test]
fn a_link_that_was_cut_off_says_so() {
    let folder = Folder::with(&[("a.tpl", TEMPLATE)]);
    folder.run(&format!("link {}", &folder.run("link a.tpl").out[..40])).exits(2).says("damaged");
}

#[test]
fn a_link_writes_nothing_outside_the_folder() {
    let folder = Folder::with(&[("a.tpl", ""), ("out/keep", ""), ("outside/keep", "")]);
    let mut names = vec!["../outside/x".to_owned(), folder.path("outside/x").display().to_string()];
    #[cfg(unix)]
    {
        std::os::unix::fs::symlink("../outside", folder.path("out/door")).unwrap();
        names.push("door/x".into());
    }
    for name in names {
        let link = folder.run(&format!("link a.tpl --file {name}=a.tpl")).exits(0).out;
        folder.run(&format!("link {link} --out out")).exits(2).says("/x");
        assert!(!folder.path("outside/x").exists());
    }
}
