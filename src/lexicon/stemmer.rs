//! The Snowball stemmer for Italian, in a fixed buffer.

use crate::text::MAX_TOKEN_BYTES;

// While a word is stemmed, the bytes 1 to 5 stand for à, è, ì, ò and ù.
const VOWELS: &[u8] = b"aeiou\x01\x02\x03\x04\x05";
const FINAL_VOWELS: &str = "a e i o \x01 \x02 \x03 \x04";
const PRONOUNS: &str = "ci gli la le li lo mi ne si ti vi sene gliela gliele glieli glielo gliene \
    mela mele meli melo mene tela tele teli telo tene cela cele celi celo cene vela vele veli velo \
    vene";
const VERB_ENDINGS: &str = "ammo ando ano are arono asse assero assi assimo ata ate ati ato ava \
    avamo avano avate avi avo emmo enda ende endi endo er\x01 erai eranno ere erebbe erebbero erei \
    eremmo eremo ereste eresti erete er\x04 erono essero ete eva evamo evano evate evi evo iamo \
    immo ir\x01 irai iranno ire irebbe irebbero irei iremmo iremo ireste iresti irete ir\x04 irono \
    isca iscano isce isci isco iscono issero ita ite iti ito iva ivamo ivano ivate ivi ivo ono uta \
    ute uti uto ar ir";

/// Where a suffix must lie: the algorithm's RV, R1 and R2.
#[derive(Clone, Copy)]
enum Region {
    Verb,
    First,
    Second,
}

/// What else may go once a suffix has.
#[derive(Clone, Copy)]
enum Then {
    Append(&'static str),
    /// Each of these in turn, for as long as one is there.
    Remove(&'static [&'static str]),
    Adverb,
}

const DERIVATIONS: [(&str, Region, Then); 9] = [
    (
        "anza anze ico ici ica ice iche ichi ismo ismi abile abili ibile ibili ista iste isti \
         ist\x01 ist\x02 ist\x03 oso osi osa ose mente atrice atrici ante anti",
        Region::Second,
        Then::Remove(&[]),
    ),
    ("azione azioni atore atori", Region::Second, Then::Remove(&["ic"])),
    ("logia logie", Region::Second, Then::Append("log")),
    ("uzione uzioni usione usioni", Region::Second, Then::Append("u")),
    ("enza enze", Region::Second, Then::Append("ente")),
    ("amento amenti imento imenti", Region::Verb, Then::Remove(&[])),
    ("amente", Region::First, Then::Adverb),
    ("it\x01", Region::Second, Then::Remove(&["abil ic iv"])),
    ("ivo ivi iva ive", Region::Second, Then::Remove(&["at", "ic"])),
];

/// A word on its way to being a stem.
pub(crate) struct Stem {
    /// With room after the longest word, as [`Key::of`](crate::wire::Key::of) wants.
    pub bytes: [u8; MAX_TOKEN_BYTES + 8],
    pub len: usize,
    /// Where each [`Region`] starts.
    regions: [usize; 3],
}

impl Stem {
    /// The stem of a lower-case word. Its accented vowels are the bytes 1 to 5.
    pub fn of(word: &[u8]) -> Stem {
        let mut stem = Stem { bytes: [0; _], len: 0, regions: [0; 3] };
        stem.load(word);
        stem.mark_consonants();
        let first = stem.after_syllable(0);
        stem.regions = [stem.verb_region(), first, stem.after_syllable(first)];
        stem.remove_pronoun();
        if !stem.remove_derivation() {
            stem.remove(VERB_ENDINGS, Region::Verb);
        }
        if stem.remove(FINAL_VOWELS, Region::Verb) {
            stem.remove("i", Region::Verb);
        }
        stem.len -= usize::from(stem.longest("ch gh", stem.start(Region::Verb)) > 0);
        stem.bytes.make_ascii_lowercase();
        stem
    }

    fn load(&mut self, mut word: &[u8]) {
        for place in self.bytes.iter_mut().take(MAX_TOKEN_BYTES) {
            (*place, word) = match word {
                [0xc3, 0xa0 | 0xa1, rest @ ..] => (1, rest),
                [0xc3, 0xa8 | 0xa9, rest @ ..] => (2, rest),
                [0xc3, 0xac | 0xad, rest @ ..] => (3, rest),
                [0xc3, 0xb2 | 0xb3, rest @ ..] => (4, rest),
                [0xc3, 0xb9 | 0xba, rest @ ..] => (5, rest),
                [byte, rest @ ..] => (*byte, rest),
                [] => break,
            };
            self.len += 1;
        }
    }

    /// Makes capitals, which are no vowels, of u after q and of u and i between vowels.
    fn mark_consonants(&mut self) {
        for at in 1..self.len {
            if let Some([b'q', next @ b'u', ..]) = self.bytes.get_mut(at - 1..) {
                *next = b'U';
            }
        }
        for at in 1..self.len {
            if self.is_vowel(at - 1)
                && self.is_vowel(at + 1)
                && let Some(letter @ (b'u' | b'i')) = self.bytes.get_mut(at)
            {
                letter.make_ascii_uppercase();
            }
        }
    }

    fn is_vowel(&self, at: usize) -> bool {
        self.bytes.get(at).is_some_and(|byte| VOWELS.contains(byte))
    }

    /// Where the character at `at` ends.
    fn after(&self, at: usize) -> usize {
        let is_inner = |&at: &usize| self.bytes.get(at).is_some_and(|byte| byte & 0xc0 == 0x80);
        (at + 1..self.len).find(|at| !is_inner(at)).unwrap_or(self.len)
    }

    /// Where the first vowel, or the first other character, from `from` on ends.
    fn after_next(&self, from: usize, vowel: bool) -> usize {
        (from..self.len)
            .find(|&at| self.is_vowel(at) == vowel)
            .map_or(self.len, |at| self.after(at))
    }

    fn after_syllable(&self, from: usize) -> usize {
        self.after_next(self.after_next(from, true), false)
    }

    fn verb_region(&self) -> usize {
        let (second, third) = (self.after(0), self.after(self.after(0)));
        match (self.is_vowel(0), self.is_vowel(second)) {
            // Or divano would lose a verb's ending, and meet diva.
            _ if self.bytes.starts_with(b"divan") => 5,
            (_, false) => self.after_next(third, true),
            (true, true) => self.after_next(third, false),
            (false, true) => self.after(third),
        }
    }

    fn start(&self, region: Region) -> usize {
        self.regions.get(region as usize).copied().unwrap_or(0)
    }

    /// The length of the longest of `suffixes` that lies wholly from `from` on, or else 0.
    fn longest(&self, suffixes: &str, from: usize) -> usize {
        let tail = self.bytes.get(from..self.len).unwrap_or_default();
        let fits = |suffix: &&[u8]| suffix.last() == tail.last() && tail.ends_with(suffix);
        let all = suffixes.as_bytes().split(|&byte| byte == b' ');
        all.filter(fits).map(<[u8]>::len).max().unwrap_or(0)
    }

    fn remove(&mut self, suffixes: &str, region: Region) -> bool {
        let len = self.longest(suffixes, self.start(region));
        self.len -= len;
        len > 0
    }

    /// Only ever puts back less than was removed.
    fn append(&mut self, ending: &str) {
        let room = self.bytes.iter_mut().skip(self.len);
        self.len += room.zip(ending.bytes()).map(|(to, from)| *to = from).count();
    }

    fn remove_pronoun(&mut self) {
        let (whole, verb) = (self.len, self.start(Region::Verb));
        self.len -= self.longest(PRONOUNS, 0);
        if self.len < whole && self.longest("ar er ir", verb) > 0 {
            self.append("e");
        } else if self.longest("ando endo", verb) == 0 {
            self.len = whole;
        }
    }

    fn remove_derivation(&mut self) -> bool {
        let found = DERIVATIONS.iter().map(|kind| (self.longest(kind.0, 0), kind));
        let Some((len @ 1.., &(_, region, then))) = found.max_by_key(|&(len, _)| len) else {
            return false;
        };
        if self.len - len < self.start(region) {
            return false;
        }
        self.len -= len;
        match then {
            Then::Append(ending) => self.append(ending),
            Then::Remove(chain) => _ = chain.iter().all(|more| self.remove(more, Region::Second)),
            Then::Adverb => {
                let rest = if self.remove("iv", Region::Second) { "at" } else { "os ic abil" };
                self.remove(rest, Region::Second);
            }
        }
        true
    }
}

#[cfg(all(test, feature = "host"))]
mod tests {
    use std::prelude::rust_2024::*;

    use super::Stem;

    fn stem(word: &str) -> String {
        let Stem { bytes, len, .. } = Stem::of(word.as_bytes());
        let plain = String::from_utf8(bytes[..len].to_vec()).unwrap();
        let accented =
            |c| (1..).zip("àèìòù".chars()).find(|it| it.0 == c as u32).map_or(c, |it| it.1);
        plain.chars().map(accented).collect()
    }

    #[test]
    fn forms_of_a_verb_share_their_stem() {
        let forms = ["viaggiare", "viaggiando", "viaggiarci", "viaggiavamo"];
        assert_eq!(forms.map(stem), ["viagg"; 4]);
    }

    #[test]
    #[ignore = "needs NERLET_DATA"]
    fn every_word_of_the_snowball_vocabulary_agrees() {
        let data = std::env::var("NERLET_DATA").unwrap();
        let [words, stems] = ["voc", "output"]
            .map(|name| std::fs::read_to_string(format!("{data}/it-snowball/{name}.txt")).unwrap());
        let wrong = words.lines().zip(stems.lines()).filter(|&(word, right)| stem(word) != right);
        assert_eq!((Vec::from_iter(wrong), stems.lines().count()), (Vec::new(), 35_495));
    }
}
