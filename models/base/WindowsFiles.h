#pragma once

#include <string>
#include <string_view>
#include <system_error>

/// Windows has no mode bits, and a new file inherits its folder's access list. These give the file
/// a list of its own, naming only the current user, from the moment that it exists.
namespace pipewright::windows {

/// Fails if anything is there already.
std::error_code createOwnerOnly(const std::wstring &path, std::string_view content);

/// In one step, so that a failure leaves the old file whole.
std::error_code replaceOwnerOnly(const std::wstring &path, std::string_view content);

} // namespace pipewright::windows
