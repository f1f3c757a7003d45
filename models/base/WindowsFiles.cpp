#include "models/base/WindowsFiles.h"

#ifdef _WIN32

#include <windows.h>
// This needs the types above.
#include <sddl.h>

#include <array>
#include <memory>
#include <random>

namespace pipewright::windows {
namespace {

using LocalMemory = std::unique_ptr<void, decltype(&LocalFree)>;

std::error_code lastError()
{
    return {int(GetLastError()), std::system_category()};
}

/// Names the user, as the owner of an elevated process's files is the whole Administrators group.
std::error_code describeUserOnly(PSECURITY_DESCRIPTOR &descriptor)
{
    HANDLE token = nullptr;
    if (!OpenProcessToken(GetCurrentProcess(), TOKEN_QUERY, &token))
        return lastError();
    const std::unique_ptr<void, decltype(&CloseHandle)> closesToken(token, CloseHandle);
    alignas(TOKEN_USER) std::array<char, sizeof(TOKEN_USER) + SECURITY_MAX_SID_SIZE> user{};
    DWORD size = 0;
    wchar_t *sid = nullptr;
    if (!GetTokenInformation(token, TokenUser, user.data(), DWORD(user.size()), &size)
        || !ConvertSidToStringSidW(reinterpret_cast<TOKEN_USER *>(user.data())->User.Sid, &sid))
        return lastError();
    const LocalMemory freesSid(sid, LocalFree);
    // P: nothing is inherited. FA: full access.
    const std::wstring rules = L"D:P(A;;FA;;;" + std::wstring(sid) + L")";
    if (!ConvertStringSecurityDescriptorToSecurityDescriptorW(rules.c_str(), SDDL_REVISION_1,
                                                              &descriptor, nullptr))
        return lastError();
    return {};
}

} // namespace

std::error_code createOwnerOnly(const std::wstring &path, std::string_view content)
{
    SECURITY_ATTRIBUTES security{sizeof(SECURITY_ATTRIBUTES), nullptr, FALSE};
    if (const std::error_code error = describeUserOnly(security.lpSecurityDescriptor))
        return error;
    const LocalMemory freesDescriptor(security.lpSecurityDescriptor, LocalFree);
    // Shared, as another process may already be opening a new, empty journal.
    HANDLE file = CreateFileW(path.c_str(), GENERIC_WRITE, FILE_SHARE_READ | FILE_SHARE_WRITE,
                              &security, CREATE_NEW, FILE_ATTRIBUTE_NORMAL, nullptr);
    if (file == INVALID_HANDLE_VALUE)
        return lastError();
    DWORD written = 0;
    const bool saved = content.empty()
                       || (WriteFile(file, content.data(), DWORD(content.size()), &written, nullptr)
                           && FlushFileBuffers(file));
    const std::error_code error = saved ? std::error_code() : lastError();
    CloseHandle(file);
    if (error)
        DeleteFileW(path.c_str());
    return error;
}

std::error_code replaceOwnerOnly(const std::wstring &path, std::string_view content)
{
    const std::wstring draft = path + L'.' + std::to_wstring(std::random_device()());
    if (const std::error_code error = createOwnerOnly(draft, content))
        return error;
    if (MoveFileExW(draft.c_str(), path.c_str(),
                    MOVEFILE_REPLACE_EXISTING | MOVEFILE_WRITE_THROUGH))
        return {};
    const std::error_code error = lastError();
    DeleteFileW(draft.c_str());
    return error;
}

} // namespace pipewright::windows

#endif
