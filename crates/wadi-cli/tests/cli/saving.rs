//! No command loses what a file held, or changes who may read it.

use std::fs;

use crate::{Folder, SPLIT, STORES};

fn export(key: &str, base64: &str) -> String {
    format!(r#"[{{"key": "{key}", "flags": 0, "value": "{base64}"}}]"#)
}

#[test]
fn link_replaces_no_file_unless_forced() {
    let folder = Folder::with(&[("a.tpl", "a")]);
    folder.run("link a.tpl --out .").exits(2).says("stores.json").says("--force");
    assert_eq!((folder.read("stores.json"), folder.path("main.tpl").exists()), (STORES.into(), false));
    folder.run("link a.tpl --out . --force").exits(0);
    assert_eq!(folder.read("stores.json"), "{}\n");
    folder.run("link a.tpl --out .").exits(0);
}

#[test]
fn imports_at_the_same_time_all_count() {
    let folder = Folder::with(&[]);
    std::thread::scope(|scope| {
        for number in 0..12 {
            let folder = &folder;
            scope.spawn(move || {
                folder.pipe(&export(&format!("k{number}"), "YQ=="), "import - --into new.json").exits(0)
            });
        }
    });
    let stores: serde_json::Value = serde_json::from_str(&folder.read("new.json")).unwrap();
    assert_eq!(stores["consul"]["kv"].as_object().unwrap().len(), 12);
}

#[test]
fn an_import_that_could_not_be_read_again_is_refused() {
    // A control character takes six bytes in JSON.
    let folder = Folder::with(&[("keys.json", &export("k", &"AQEB".repeat(1 << 20)))]);
    folder.run("import keys.json --into stores.json").exits(2).says("limit of 16 MiB");
    assert_eq!(folder.read("stores.json"), STORES);
}

#[test]
fn a_read_only_file_stays_as_it_is() {
    let folder = Folder::with(&[("a.tpl", SPLIT)]);
    for name in ["a.tpl", "stores.json"] {
        let mut permissions = fs::metadata(folder.path(name)).unwrap().permissions();
        permissions.set_readonly(true);
        fs::set_permissions(folder.path(name), permissions).unwrap();
    }
    folder.run("check a.tpl --stores stores.json --fix").exits(2).says("a.tpl is read-only");
    folder.pipe(&export("k", "YQ=="), "import - --into stores.json").exits(2).says("stores.json is read-only");
    assert_eq!((folder.read("a.tpl"), folder.read("stores.json")), (SPLIT.into(), STORES.into()));
}

#[cfg(unix)]
#[test]
fn a_file_keeps_its_mode_and_its_owner() {
    use std::os::unix::fs::{MetadataExt, PermissionsExt, chown};

    let folder = Folder::with(&[("a.tpl", SPLIT), ("out/out", "old")]);
    let standing = |name| fs::metadata(folder.path(name)).map(|file| (file.mode(), file.uid(), file.gid())).unwrap();
    for (name, mode, command) in [("a.tpl", 0o750, "check a.tpl --fix"), ("out/out", 0o600, "render a.tpl --out out")] {
        // Only root can give a file away. For others it stays their own.
        _ = chown(folder.path(name), Some(4321), Some(4321));
        fs::set_permissions(folder.path(name), fs::Permissions::from_mode(mode)).unwrap();
        let (before, text) = (standing(name), folder.read(name));
        folder.run(&format!("{command} --stores stores.json")).exits(0);
        assert_eq!(standing(name), before, "{command}");
        assert_ne!(folder.read(name), text);
    }
}

#[cfg(unix)]
#[test]
fn a_write_that_fails_leaves_the_old_file_whole() {
    let folder = Folder::with(&[("a.tpl", r#"{{ sprig_repeat 100000 "a" }}"#), ("out/out", "old")]);
    // A limit on a file's size stands in for a full disk.
    let script = r#"trap "" XFSZ; ulimit -f 8; exec "$0" render a.tpl --out out"#;
    let mut shell = std::process::Command::new("sh");
    let ran = shell.args(["-c", script, env!("CARGO_BIN_EXE_wadi")]).current_dir(folder.path("")).output().unwrap();
    assert_eq!(ran.status.code(), Some(2));
    assert_eq!((folder.read("out/out"), fs::read_dir(folder.path("out")).unwrap().count()), ("old".into(), 1));
}
