//! The list functions that return an error where their twins panic. A template fails alike with either.

use wadi_template::functions;

use super::lists::{self, LISTS};

functions! {
    pub(super) static FUNCTIONS;

    /// The same as `append`.
    #[example("{{ sprig_mustAppend (sprig_list 1 2) 3 }}" => "[1 2 3]")]
    "mustAppend"(_, list: any, item: any) -> list { lists::append(list, item) }

    /// The same as `chunk`.
    #[example("{{ sprig_until 3 | sprig_mustChunk 2 }}" => "[[0 1] [2]]")]
    "mustChunk"(call, size: int, list: any) -> LISTS { lists::chunk(size, list, call.budget()) }

    /// The same as `compact`.
    #[example("{{ sprig_list 1 0 2 | sprig_mustCompact }}" => "[1 2]")]
    "mustCompact"(_, list: any) -> list { lists::compact(list) }

    /// The same as `first`.
    #[example("{{ sprig_list 1 2 3 | sprig_mustFirst }}" => "1")]
    "mustFirst"(_, list: any) -> any { lists::first(list) }

    /// The same as `has`.
    #[example("{{ sprig_list 1 2 3 | sprig_mustHas 2 }}" => "true")]
    "mustHas"(call, item: any, list: any) -> bool { lists::has(item, list, call.budget()) }

    /// The same as `initial`.
    #[example("{{ sprig_list 1 2 3 | sprig_mustInitial }}" => "[1 2]")]
    "mustInitial"(_, list: any) -> list { lists::initial(list) }

    /// The same as `last`.
    #[example("{{ sprig_list 1 2 3 | sprig_mustLast }}" => "3")]
    "mustLast"(_, list: any) -> any { lists::last(list) }

    /// The same as `prepend`.
    #[example("{{ sprig_mustPrepend (sprig_list 2 3) 1 }}" => "[1 2 3]")]
    "mustPrepend"(_, list: any, item: any) -> list { lists::prepend(list, item) }

    /// The same as `push`.
    #[example("{{ sprig_mustPush (sprig_list 1 2) 3 }}" => "[1 2 3]")]
    "mustPush"(_, list: any, item: any) -> list { lists::append(list, item) }

    /// The same as `rest`.
    #[example("{{ sprig_list 1 2 3 | sprig_mustRest }}" => "[2 3]")]
    "mustRest"(_, list: any) -> list { lists::rest(list) }

    /// The same as `reverse`.
    #[example("{{ sprig_list 1 2 3 | sprig_mustReverse }}" => "[3 2 1]")]
    "mustReverse"(_, list: any) -> list { lists::reverse(list) }

    /// The same as `slice`.
    #[example("{{ sprig_mustSlice (sprig_list 1 2 3) 1 }}" => "[2 3]")]
    "mustSlice"(_, list: any; bounds: ...any) -> any { lists::slice(list, bounds) }

    /// The same as `uniq`.
    #[example("{{ sprig_list 1 2 1 | sprig_mustUniq }}" => "[1 2]")]
    "mustUniq"(call, list: any) -> list { lists::uniq(list, call.budget()) }

    /// The same as `without`.
    #[example("{{ sprig_mustWithout (sprig_list 1 2 3) 2 }}" => "[1 3]")]
    "mustWithout"(call, list: any; unwanted: ...any) -> list { lists::without(list, unwanted, call.budget()) }
}
