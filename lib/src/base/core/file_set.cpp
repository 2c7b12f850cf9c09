#include "morphkit/file_set.hpp"

#include <algorithm>
#include <cerrno>
#include <random>
#include <utility>

#include "base/core/fail.hpp"
#include "base/core/files.hpp"
#include "base/core/text.hpp"
#include "base/platform/signals.hpp"
#include "base/platform/system_files.hpp"

namespace morphkit {
namespace {

/// A file without a name must stay open, and a process may hold only so many.
constexpr std::size_t most_nameless = 128;

fs::path hidden_name_beside(const fs::path& path) {
    std::random_device random;
    return path.parent_path() / fmt::format(".morphkit-{:08x}{:08x}.partial", random(), random());
}

} // namespace

class FileSet::Pending {
public:
    explicit Pending(fs::path path) : path_(std::move(path)), temporary_(hidden_name_beside(path_)) {
        std::error_code error;
        if (path_.has_parent_path()) fs::create_directories(path_.parent_path(), error);
        if (error) fail_to_write(error);
        // Renaming over a device or a pipe would replace it.
        if (fs::exists(path_, error) && !fs::is_regular_file(path_, error))
            fail(ErrorCode::write_failed, "{}: cannot write the file: a folder or a device has that name",
                 path_.string());
        // Renaming would replace it too, whatever its permissions say.
        if ((fs::status(path_, error).permissions() & fs::perms::owner_write) == fs::perms::none)
            fail(ErrorCode::write_failed, "{}: cannot write the file: it is read-only", path_.string());
        file_ = open_nameless(path_.parent_path());
        is_nameless_ = file_ != nullptr;
        if (!is_nameless_) file_ = std::fopen(temporary_.string().c_str(), "wbx");
        if (file_ == nullptr) fail_to_write();
    }

    ~Pending() {
        if (file_ != nullptr) std::fclose(file_);
        std::error_code ignored;
        fs::remove(temporary_, ignored);
        if (!backup_.empty()) fs::remove(backup_, ignored);
    }

    Pending(const Pending&) = delete;
    Pending& operator=(const Pending&) = delete;

    const fs::path& path() const { return path_; }

    void append(ByteView bytes) {
        if (!bytes.empty() && std::fwrite(bytes.data(), 1, bytes.size(), file_) != bytes.size())
            fail_to_write();
    }

    /// After this the file is whole, under its hidden name.
    void close() {
        if (file_ == nullptr) return;
        if (std::fflush(file_) != 0 || (is_nameless_ && !give_name(file_, temporary_))) fail_to_write();
        if (std::fclose(std::exchange(file_, nullptr)) != 0) fail_to_write();
    }

    void take_name(bool keeps_backup) {
        std::error_code ignored, error;
        if (const fs::file_status old = fs::status(path_, ignored); fs::is_regular_file(old)) {
            fs::permissions(temporary_, old.permissions() & fs::perms::all, ignored);
            if (keeps_backup) back_up();
        }
        fs::rename(temporary_, path_, error);
        if (error) fail_to_write(error);
        has_name_ = true;
    }

    void put_back() {
        std::error_code ignored;
        if (!backup_.empty())
            fs::rename(backup_, path_, ignored);
        else if (has_name_)
            fs::remove(path_, ignored);
        // If even that failed, the backup is all that is left of the old file.
        if (ignored) backup_.clear();
    }

private:
    void back_up() {
        // A second link leaves the old file in place meanwhile; not every file system has links.
        const fs::path backup = hidden_name_beside(path_);
        std::error_code error;
        fs::create_hard_link(path_, backup, error);
        if (error) fs::rename(path_, backup, error);
        if (error) fail_to_write(error);
        backup_ = backup;
    }

    [[noreturn]] void fail_to_write(std::error_code cause = {errno, std::generic_category()}) const {
        fail(ErrorCode::write_failed, "{}: cannot write the file: {}", path_.string(),
             lower_case(cause.message()));
    }

    fs::path path_, temporary_, backup_;
    std::FILE* file_ = nullptr;
    bool is_nameless_ = false;
    bool has_name_ = false;
};

FileSet::FileSet(std::function<void(const fs::path&)> before_adding)
    : before_adding_(std::move(before_adding)) {}

FileSet::~FileSet() = default;

void FileSet::add(const fs::path& path, ByteView content) {
    add(path, [&](const Append& append) { append(content); });
}

void FileSet::add(const fs::path& path, const std::function<void(const Append&)>& fill) {
    if (before_adding_) {
        const std::lock_guard lock(mutex_);
        before_adding_(path);
    }
    auto file = std::make_unique<Pending>(path);
    fill([&](ByteView bytes) { file->append(bytes); });
    const std::lock_guard lock(mutex_);
    if (files_.size() >= most_nameless) file->close();
    files_.push_back(std::move(file));
}

std::vector<fs::path> FileSet::commit() {
    std::vector<std::unique_ptr<Pending>> files = std::exchange(files_, {});
    std::ranges::sort(files, {}, [](const auto& file) -> const fs::path& { return file->path(); });
    std::vector<fs::path> paths;
    paths.reserve(files.size());
    for (const auto& file : files) paths.push_back(file->path());
    without_interruption([&] {
        try {
            for (const auto& file : files) file->close();
            for (const auto& file : files) file->take_name(&file != &files.back());
        } catch (const Error&) {
            for (const auto& file : files) file->put_back();
            throw;
        }
        files.clear();
    });
    return paths;
}

} // namespace morphkit
