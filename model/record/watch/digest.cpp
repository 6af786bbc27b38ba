#include "model/record/watch/digest.h"

#include <fmt/format.h>
#include <openssl/evp.h>
#include <openssl/sha.h>

#include <array>
#include <fstream>

#include "model/base/problem.h"

namespace stagescope {

// Outputs can be large, and OpenSSL's SHA-256 uses the processor's own instructions for it.
Digest::Digest() : state_(EVP_MD_CTX_new(), EVP_MD_CTX_free) {
    if (!state_ || EVP_DigestInit(state_.get(), EVP_sha256()) != 1) throw Failure("OpenSSL has no SHA-256");
}

void Digest::add(std::string_view bytes) {
    EVP_DigestUpdate(state_.get(), bytes.data(), bytes.size());
    bytes_ += std::ssize(bytes);
}

OutputNote Digest::finish() {
    std::array<unsigned char, SHA256_DIGEST_LENGTH> hash{};
    EVP_DigestFinal(state_.get(), hash.data(), nullptr);
    return {.bytes = bytes_, .sha256 = fmt::format("{:02x}", fmt::join(hash, ""))};
}

std::string Digest::ofText(std::string_view bytes) {
    Digest digest;
    digest.add(bytes);
    return digest.finish().sha256;
}

OutputNote Digest::ofFile(const Path& file, std::int64_t offset) {
    std::ifstream stream(file, std::ios::binary);
    stream.seekg(offset);
    Digest digest;
    std::string buffer(1U << 16U, '\0');
    // A log can grow as fast as it is read.
    std::error_code error;
    auto left = static_cast<std::int64_t>(std::filesystem::file_size(file, error)) - offset;
    while (left > 0 && stream.read(buffer.data(), std::min(left, std::ssize(buffer))).gcount() > 0) {
        digest.add({buffer.data(), static_cast<std::size_t>(stream.gcount())});
        left -= stream.gcount();
    }
    if (error || (!stream && !stream.eof())) throw Failure(file, "cannot be read: " + systemError());
    return digest.finish();
}

}  // namespace stagescope
