use proptest::collection::{btree_map, vec};
use proptest::prelude::*;
use proptest::test_runner::RngSeed;
use wadi_stores::export::export;
use wadi_stores::import::Import;
use wadi_stores::{ConsulValue, Format, NomadVariable, Stores};

use crate::{Env, imported, imported_env, recorded};

const AWKWARD: &str = "[a-cé \"'\\\\$%{}#=`\n\r\t\u{7}]{0,12}";

proptest! {
    #![proptest_config(ProptestConfig { rng_seed: RngSeed::Fixed(1), failure_persistence: None, ..ProptestConfig::default() })]

    #[test]
    fn consul_keys(values in btree_map("\\PC{1,8}", vec(any::<u8>(), 0..9).prop_map(ConsulValue), 1..4)) {
        let mut stores = Stores::default();
        stores.consul.kv = values;
        for format in [Format::Stores, Format::ConsulExport, Format::ConsulKeys] {
            prop_assert_eq!(&imported(&export(&stores, &Env::new(), format)[0].text, ""), &stores);
        }
    }

    #[test]
    fn nomad_variables(items in btree_map(AWKWARD, AWKWARD, 0..4)) {
        let mut stores = Stores::default();
        stores.nomad.variables.push(NomadVariable { path: "a/b".into(), items, ..NomadVariable::default() });
        for format in [Format::NomadVariable, Format::NomadVariableHcl] {
            prop_assert_eq!(&imported(&export(&stores, &Env::new(), format)[0].text, ""), &stores);
        }
    }

    #[test]
    fn env_files(env in btree_map("[A-C_]{1,4}", AWKWARD, 1..4)) {
        prop_assert_eq!(imported_env(&export(&Stores::default(), &env, Format::Env)[0].text), env);
    }

    #[test]
    fn an_error_in_damaged_text_points_into_it(
        file in prop::sample::select(&["consul-api-health-service.json", "nomad-cli-var-get.hcl", "stores.json"][..]),
        cut in 0..2000_usize,
        noise in AWKWARD,
    ) {
        let mut text = recorded(file);
        text.insert_str(text.floor_char_boundary(cut % text.len()), &noise);
        if let Some(place) = Import::parse(&text).err().and_then(|error| error.place) {
            prop_assert!(text.get(place.start..place.end).is_some());
        }
    }
}
