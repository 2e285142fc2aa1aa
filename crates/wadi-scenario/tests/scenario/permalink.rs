use base64::prelude::{BASE64_URL_SAFE_NO_PAD, Engine};
use proptest::prelude::*;
use proptest::test_runner::RngSeed;
use wadi_scenario::permalink::{LinkError, decode, encode, is_link};
use wadi_scenario::{MAX_SCENARIO_BYTES, Scenario};

/// Made with Python's zlib. Links that people have shared must open for ever.
const FROM_PYTHON: &str = "LYzNCYAwFINXeeQsguLJWbyIPqXYH2mrIKWzuIULuJhPMZeE8CUJO_ugnEVLVUEwbmSJiGxW3UeGdJPSHKRMML2yZVz1S6RECx_UYfb3dZ_cgXJGFj5E5__B4GzY9BeX_bOffh-aGln0AA";
const FROM_WADI: &str = "LYtNCoAgGESvIrOWoGjlWdpEfYXkT6gFIZ6lW3QBL5ZSsxgG5r2Ik5yX1kC0HNrOBIFAeldjIHAsUpGHiNCjNE3YVbljZBtdbMDq8pNvGsBSQuLwwbqPnqzxh6prO2v_ZJH7DqnkBQ";

fn golden() -> Scenario {
    let mut scenario = Scenario::template(r#"{{ key "größe" }}"#);
    std::sync::Arc::make_mut(&mut scenario.stores).consul.kv.insert("größe".into(), "42".into());
    scenario
}

fn link_of(json: &[u8]) -> String {
    format!("#v1={}", BASE64_URL_SAFE_NO_PAD.encode(miniz_oxide::deflate::compress_to_vec(json, 1)))
}

#[test]
fn golden_links_open() {
    assert_eq!(decode(&format!("https://example.com/wadi/#v1={FROM_PYTHON}")), Ok(golden()));
    assert_eq!(encode("https://example.com/#old", &golden()), format!("https://example.com/{}", encode("", &golden())));
    assert_eq!(decode(&format!("v1={FROM_WADI}")), Ok(golden()));
}

#[test]
fn a_wrapped_or_padded_link_opens() {
    let (first, second) = FROM_PYTHON.split_at(40);
    assert_eq!(decode(&format!("#v1={first}\r\n  {second}==\n")), Ok(golden()));
}

#[test]
fn a_link_opens_as_chat_and_mail_programs_pass_it_on() {
    let (first, second) = FROM_PYTHON.split_at(40);
    let passed_on = [
        format!("https://example.com/#v1%3D{FROM_PYTHON}"),
        format!("https://example.com/#v1%253d{FROM_PYTHON}"),
        format!("https://example.com/a%23b/#v1={FROM_PYTHON}"),
        format!("https://mail.example.com/?url=https%3A%2F%2Fexample.com%2F%23v1%3D{FROM_PYTHON}&data=1"),
        format!("#v1={first}%0D%0A%20{second}"),
        format!("> #v1={first}\n> {second}"),
        format!("#v1={}", FROM_PYTHON.replace('_', "\\_")),
    ];
    let followed = [")", ".", ").", ",", "!", ">", "%29", "\"", "'", "]", "*", "_", "__", "|see", "…", " and so on"];
    let followed = followed.into_iter().flat_map(|end| [FROM_PYTHON, FROM_WADI].map(|it| format!("#v1={it}{end}")));
    for link in passed_on.into_iter().chain(followed) {
        assert_eq!((is_link(&link), decode(&link)), (true, Ok(golden())), "{link}");
    }
    assert!(is_link("#v2=a") && !is_link("v1=a") && !is_link("notes#vault=a.tpl") && !is_link("100%"));
}

#[test]
fn a_link_cut_off_anywhere_is_damaged() {
    for length in 0..FROM_PYTHON.len() {
        for end in ["", ")."] {
            assert_eq!(decode(&format!("#v1={}{end}", &FROM_PYTHON[..length])), Err(LinkError::Damaged), "{length}");
        }
    }
}

#[test]
fn other_refusals_are_told_apart() {
    assert_eq!(decode("https://example.com/#top"), Err(LinkError::NotALink));
    assert_eq!(decode("#v2=anything"), Err(LinkError::Newer(2)));
    assert_eq!(decode(&link_of(br#"{"version": 3}"#)), Err(LinkError::Newer(3)));
    assert_eq!(decode(&link_of(&vec![b' '; MAX_SCENARIO_BYTES + 1])), Err(LinkError::TooLarge));
    assert!(matches!(decode(&link_of(b"{}")), Err(LinkError::Scenario(_))));
}

proptest! {
    #![proptest_config(ProptestConfig { rng_seed: RngSeed::Fixed(1), failure_persistence: None, ..ProptestConfig::default() })]

    #[test]
    fn a_link_restores_its_scenario(text in any::<String>(), name in any::<String>(), seed in any::<Option<u64>>()) {
        let scenario = Scenario { env: [(name, text.clone())].into(), seed, ..Scenario::template(text) };
        prop_assert_eq!(decode(&encode("", &scenario)), Ok(scenario));
    }

    #[test]
    fn nothing_after_a_link_changes_it(text in any::<String>(), end in any::<String>()) {
        let scenario = Scenario::template(text);
        prop_assert_eq!(decode(&(encode("", &scenario) + &end)), Ok(scenario));
    }
}
