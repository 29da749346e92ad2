#include "container.h"

#include <inttypes.h>
#include <stdlib.h>
#include <string.h>
#include <zstd.h>

/* Where the header's fields begin. */
enum { HEADER_LENGTH = 4, SIGNATURE = 8, FORMAT = 16, DESCRIPTION_LENGTH = 20, FILE_LENGTH = 24 };
enum { CHECKSUM = 32, DIGEST = 64 };

enum { NEWEST_FORMAT = 4, PACKING_BYTES = 9, MAX_HEADER_BYTES = 1 << 20 };
#define MAX_FILE_BYTES (UINT64_C(1) << 32)
#define ZSTD_MAGIC "\x28\xB5\x2F\xFD"

static const struct {
    char start[24], what[24], way_out[64];
} foreign_files[] = {
    {"\x1F\x8B", "a gzip file", "Unpack it with `gunzip`"},
    {"PK\x03\x04", "a zip archive", "Unpack it with `unzip`"},
    {ZSTD_MAGIC, "a plain zstd file", "Unpack it with `zstd -d`"},
    {"version https://git-lfs", "a Git LFS pointer", "Run `git lfs pull`"},
    {"<", "an HTML or XML page", "The download probably failed: check its address and retry"},
};

static uint64_t little_endian(const uint8_t *bytes, int length)
{
    uint64_t number = 0;
    while (length-- > 0)
        number = number << 8 | bytes[length];
    return number;
}

static uint64_t header_length(const uint8_t *file)
{
    return SIGNATURE + little_endian(file + HEADER_LENGTH, 4);
}

static int starts_with(pd_span data, const char *start)
{
    return data.length >= strlen(start) && memcmp(data.bytes, start, strlen(start)) == 0;
}

/* Whether the file has these bytes at `offset`. Bytes past the file's end count as matching. */
static int could_have(pd_span data, size_t offset, const char *wanted)
{
    for (; *wanted && offset < data.length; wanted++, offset++)
        if (data.bytes[offset] != (uint8_t)*wanted)
            return 0;
    return 1;
}

static int refuse_foreign(pd_span prefix, pd_reporter to)
{
    const char *padding = "\xEF\xBB\xBF \t\r\n";
    while (prefix.length && prefix.bytes[0] && strchr(padding, prefix.bytes[0])) {
        prefix.bytes++;
        prefix.length--;
    }
    for (size_t i = 0; i < sizeof foreign_files / sizeof *foreign_files; i++)
        if (starts_with(prefix, foreign_files[i].start))
            return pd_fault_with_way_out(to, foreign_files[i].way_out, "it is %s, not a table file",
                                         foreign_files[i].what);
    return pd_damaged(to, "it is not a table file, or its first bytes are damaged");
}

static int is_little_endian_machine(void)
{
    const uint16_t one = 1;
    return *(const uint8_t *)&one;
}

int pd_check_prefix(pd_span prefix, uint64_t size, pd_reporter to)
{
    if (!is_little_endian_machine())
        return pd_fault_with_way_out(to, "Use a little-endian machine", "tables are little-endian");
    if (!prefix.length)
        return pd_damaged(to, "it is empty");
    if (!could_have(prefix, 0, "\x5D\x2A\x4D\x18") || !could_have(prefix, SIGNATURE, "POKERDAT"))
        return refuse_foreign(prefix, to);
    if (prefix.length < PD_PREFIX_BYTES)
        return pd_damaged(to, "it is cut off after %" PRIu64 " bytes, inside its header", size);

    const uint64_t format = little_endian(prefix.bytes + FORMAT, 4);
    if (format < 1 || format > NEWEST_FORMAT)
        return pd_fault_with_way_out(
            to, "Upgrade pokerdat or, if it is damaged, get a fresh copy",
            "it has format %" PRIu64 ", %s than the formats 1 to %d read here", format,
            format ? "newer" : "other", NEWEST_FORMAT);
    const uint64_t declared = little_endian(prefix.bytes + FILE_LENGTH, 8);
    if (declared != size)
        return pd_damaged(to, "it is %s: %" PRIu64 " bytes where %" PRIu64 " are declared",
                          size < declared ? "cut off" : "padded with extra bytes", size, declared);
    if (size > MAX_FILE_BYTES)
        return pd_damaged(to, "it is past the limit of 4 GiB");
    if (header_length(prefix.bytes) > size || header_length(prefix.bytes) > MAX_HEADER_BYTES)
        return pd_damaged(to, "its header is longer than the file or the limit of 1 MiB");
    return 1;
}

static void write_digits(const uint8_t hash[PD_SHA256_BYTES], char digits[PD_DIGEST_DIGITS])
{
    for (int i = 0; i < PD_SHA256_BYTES; i++) {
        digits[2 * i] = "0123456789abcdef"[hash[i] >> 4];
        digits[2 * i + 1] = "0123456789abcdef"[hash[i] & 15];
    }
}

static void hash_whole(unsigned features, pd_span data, uint8_t hash[PD_SHA256_BYTES])
{
    pd_sha256(features, (pd_span){data.bytes, 0}, data, hash);
}

/* `packings` has a length and a packing for each section, and `frames` is the rest of the file. */
static int place_frames(pd_container *container, const uint8_t *packings, pd_span frames)
{
    const pd_description *description = &container->description;
    const char *mismatch = "its sections' sizes do not add up to the file's";
    for (size_t i = 0; i < description->entry_count; i++) {
        pd_entry *section = &description->entries[i];
        if (!section->is_section)
            continue;
        const uint64_t length = little_endian(packings, 8);
        const int packing = packings[8];
        if (packing > 1)
            return pd_damaged(container->to, "section %.*s has the unknown packing %d",
                              (int)section->name.length, (const char *)section->name.bytes, packing);
        if (length > frames.length)
            return pd_damaged(container->to, "%s", mismatch);
        section->frame = (pd_span){frames.bytes, (size_t)length};
        section->is_in_planes = packing;
        frames.bytes += section->frame.length;
        frames.length -= section->frame.length;
        packings += PACKING_BYTES;
    }
    return !frames.length || pd_damaged(container->to, "%s", mismatch);
}

int pd_read_container(pd_container *container, pd_span file)
{
    const pd_reporter to = container->to;
    const size_t prefix_length = file.length < PD_PREFIX_BYTES ? file.length : PD_PREFIX_BYTES;
    if (!pd_check_prefix((pd_span){file.bytes, prefix_length}, file.length, to))
        return 0;
    container->format_version = (int)little_endian(file.bytes + FORMAT, 4);

    uint8_t hash[PD_SHA256_BYTES];
    const pd_span before = {file.bytes, CHECKSUM};
    const pd_span after = {file.bytes + DIGEST, file.length - DIGEST};
    pd_sha256(container->features, before, after, hash);
    if (memcmp(hash, file.bytes + CHECKSUM, sizeof hash) != 0)
        return pd_damaged(to, "it is damaged: the file checksum does not match");

    /* The prefix check has shown that the header ends within the file. A description that claims to
     * be longer is cut off at that end. */
    const size_t header_end = (size_t)header_length(file.bytes);
    const size_t capacity = header_end > PD_PREFIX_BYTES ? header_end - PD_PREFIX_BYTES : 0;
    const uint64_t declared = little_endian(file.bytes + DESCRIPTION_LENGTH, 4);
    const pd_span text = {file.bytes + PD_PREFIX_BYTES, declared < capacity ? (size_t)declared : capacity};
    hash_whole(container->features, text, hash);
    if (memcmp(hash, file.bytes + DIGEST, sizeof hash) != 0)
        return pd_damaged(to, "its description does not match its digest");
    write_digits(hash, container->digest);

    pd_description *description = &container->description;
    if (!pd_read_description(description, text, to))
        return 0;
    if (description->raw_bytes > (64 << 20) + 256 * (uint64_t)file.length)
        return pd_damaged(to, "it would unpack to %" PRIu64 " bytes, past the limit for its size",
                          description->raw_bytes);
    if (capacity != declared + PACKING_BYTES * description->section_count)
        return pd_damaged(to, "its header's length does not fit its sections");
    const pd_span frames = {file.bytes + header_end, file.length - header_end};
    return place_frames(container, text.bytes + text.length, frames);
}

static int refuse_section(const pd_container *container, const pd_entry *section, const char *cause)
{
    const pd_span name = section->name;
    return pd_damaged(container->to, "section %.*s %s", (int)name.length, (const char *)name.bytes,
                      cause);
}

static int check_frame(const pd_container *container, const pd_entry *section)
{
    const pd_span frame = section->frame;
    /* libzstd may also have been built to read the frames of its early versions. */
    if (!starts_with(frame, ZSTD_MAGIC))
        return refuse_section(container, section, "cannot be unpacked (it is not a zstd frame)");
    if (ZSTD_getFrameContentSize(frame.bytes, frame.length) != section->raw_bytes)
        return refuse_section(container, section, "is not of the size described");
    if (ZSTD_findFrameCompressedSize(frame.bytes, frame.length) != frame.length)
        return refuse_section(container, section, "cannot be unpacked (it is not one whole frame)");
    return 1;
}

/* Undo the byte shuffle: `planes` has byte 0 of every item, then byte 1 of every item, and so
 * on. */
static void join_planes(const uint8_t *planes, size_t count, size_t item_bytes, uint8_t *items)
{
    for (size_t plane = 0; plane < item_bytes; plane++)
        for (size_t item = 0; item < count; item++)
            items[item * item_bytes + plane] = planes[plane * count + item];
}

static int unpack_frame(const pd_container *container, const pd_entry *section, uint8_t *content)
{
    ZSTD_DCtx *unpacker = ZSTD_createDCtx();
    if (!unpacker)
        return pd_out_of_memory(container->to);
    const pd_span frame = section->frame;
    const size_t length = (size_t)section->raw_bytes;
    const size_t written = ZSTD_decompressDCtx(unpacker, content, length, frame.bytes, frame.length);
    ZSTD_freeDCtx(unpacker);
    return written == length || refuse_section(container, section, "cannot be unpacked");
}

static int unpack_items(const pd_container *container, const pd_entry *section, uint8_t *raw)
{
    if (!section->is_in_planes)
        return unpack_frame(container, section, raw);
    const size_t length = (size_t)section->raw_bytes;
    uint8_t *planes = malloc(length);
    if (!planes)
        return pd_out_of_memory(container->to);
    const int is_unpacked = unpack_frame(container, section, planes);
    if (is_unpacked)
        join_planes(planes, length / section->item_bytes, section->item_bytes, raw);
    free(planes);
    return is_unpacked;
}

static int check_content(const pd_container *container, const pd_entry *section, const uint8_t *raw)
{
    uint8_t hash[PD_SHA256_BYTES];
    char digits[PD_DIGEST_DIGITS];
    hash_whole(container->features, (pd_span){raw, (size_t)section->raw_bytes}, hash);
    write_digits(hash, digits);
    if (memcmp(digits, section->checksum_digits, sizeof digits) != 0)
        return refuse_section(container, section, "does not match its checksum");
    return 1;
}

void *pd_unpack(const pd_container *container, const pd_entry *section)
{
    if (!check_frame(container, section))
        return NULL;
    const uint64_t most_bytes = PTRDIFF_MAX;
    uint8_t *raw = section->raw_bytes <= most_bytes ? malloc((size_t)section->raw_bytes) : NULL;
    if (!raw)
        pd_out_of_memory(container->to);
    else if (unpack_items(container, section, raw) && check_content(container, section, raw))
        return raw;
    free(raw);
    return NULL;
}
