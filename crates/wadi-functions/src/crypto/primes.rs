//! Large primes without the search, which takes many seconds and would be repeated at every keystroke.
//!
//! Each is the first prime after a number that a hash gives, and only its distance from that number is kept.
//! A key drawn from a scenario's seed is public in any case, so a small stock of primes costs no safety.

use num_bigint::BigUint;
use sha2::{Digest, Sha256};

use crate::host::Chance;

const GAPS_1024: [u16; 16] = [4, 32, 718, 110, 1032, 100, 102, 338, 3500, 460, 760, 236, 710, 140, 76, 112];
const GAPS_2048: [u16; 8] = [810, 2748, 1980, 122, 2312, 342, 3764, 4106];
const DSA_ORDER_GAP: u16 = 278;
/// Counted in multiples of twice the order.
const DSA_MODULUS_GAP: u16 = 25;

/// An odd number of `bits` bits. The two highest are set, so that a product of two has twice as many.
fn start(bits: u16, index: usize) -> BigUint {
    let blocks = (bits / 256) as u8;
    let bytes: Vec<u8> = (0..blocks).flat_map(|block| Sha256::digest([blocks, index as u8, block])).collect();
    BigUint::from_bytes_be(&bytes) | BigUint::from(3u8) << (bits - 2) | BigUint::from(1u8)
}

fn stock(bits: u16) -> Vec<BigUint> {
    // The first start of 2048 bits is DSA's.
    let (gaps, first) = if bits == 1024 { (&GAPS_1024[..], 0) } else { (&GAPS_2048[..], 1) };
    gaps.iter().zip(first..).map(|(gap, index)| start(bits, index) + *gap).collect()
}

/// Two different primes for an RSA key of 2048 or 4096 bits.
pub(super) fn rsa_factors(key_bits: u16, chance: &mut Chance) -> [BigUint; 2] {
    let mut primes = stock(key_bits / 2);
    [(); 2].map(|()| primes.swap_remove(chance.below(primes.len() as u64) as usize))
}

/// DSA's modulus, and the order of its group.
pub(super) fn dsa_parameters() -> [BigUint; 2] {
    let order = start(256, 0) + DSA_ORDER_GAP;
    let stride = &order * 2u8;
    [(start(2048, 0) / &stride + DSA_MODULUS_GAP) * stride + 1u8, order]
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn every_number_in_stock_is_prime() {
        for number in [stock(1024), stock(2048), dsa_parameters().into()].concat() {
            assert_eq!(BigUint::from(13u8).modpow(&(&number - 1u8), &number), BigUint::from(1u8), "{number}");
        }
    }
}
