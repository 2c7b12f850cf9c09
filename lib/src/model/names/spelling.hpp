#pragma once

#include <map>
#include <span>
#include <string>
#include <vector>

#include "model/names/standard.hpp"

namespace morphkit {

/// How a delivered name relates to a standard one, closest first.
enum class Spelling {
    exact,
    respelt,   ///< The same words with other capitals, separators or a known prefix.
    synonym,   ///< Another convention's words for it.
    piece,     ///< A half or a quarter of it, such as browInnerUp_L. The pieces add up.
    part,      ///< Its motion on one part, such as teeth_jawOpen. It adds to the head's.
    near_miss, ///< Probably a typing mistake.
    unknown,
};

struct NameMatch {
    const StandardShape* shape = nullptr;
    Spelling spelling = Spelling::unknown;

    bool is_known() const { return spelling < Spelling::near_miss; }
};

/// What a name means by itself. Never a near miss.
NameMatch match_name(std::string_view name);

/// Whether the names count to 21 and no further, as the visemes of Azure Speech do.
bool has_azure_ids(std::span<const std::string> names);

/// What each of one mesh's names, or one take's, means among the others. Where several claim a shape
/// only the closest spellings keep it, and a near miss is offered only for a shape that none claims.
std::vector<NameMatch> match_names(std::span<const std::string> names);

/// Whether a near miss only drops, adds or exchanges letters. One with another letter in place of the
/// shape's, or with a number, may well mean something else, as "eyeBlinkTight" does.
bool is_slip_of_keys(std::string_view name, const StandardShape& shape);

/// The user's own table: the standard name for a delivered one.
using Aliases = std::map<std::string, std::string>;

/// The alias for `name`, or else `name`.
std::string aliased(const std::string& name, const Aliases& aliases);

/// Whether it is a name for one blink of both eyes, such as "Blink" or "Fcl_EYE_Close".
bool closes_both_eyes(std::string_view name);

/// A shape that changes who the face is, not its expression.
bool is_identity_name(std::string_view name);

} // namespace morphkit
