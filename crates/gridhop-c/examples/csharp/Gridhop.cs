// The part of gridhop.h that the example needs. Declare any other function in the same way.

using System;
using System.Runtime.InteropServices;

namespace Gridhop
{
    [StructLayout(LayoutKind.Sequential)]
    public readonly struct Pos
    {
        public readonly uint X, Y, Floor;

        public Pos(uint x, uint y, uint floor = 0) => (X, Y, Floor) = (x, y, floor);

        public override string ToString() => $"{X},{Y}";
    }

    [StructLayout(LayoutKind.Sequential)]
    public readonly struct Size
    {
        public readonly uint Width, Height, Floors;

        public Size(uint width, uint height, uint floors = 1) => (Width, Height, Floors) = (width, height, floors);
    }

    [StructLayout(LayoutKind.Sequential)]
    public struct Rules
    {
        public nuint StructSize;
        public double Diagonal;
        public int Moves, Step, Corners, Wrap;
    }

    public sealed class GridhopException : Exception
    {
        public int Status { get; }

        public GridhopException(int status, string message) : base(message) => Status = status;
    }

    // A SafeHandle lives through each call that takes it, and is freed by Dispose or by the collector.
    public abstract class Handle : SafeHandle
    {
        readonly Action<IntPtr> free;

        protected Handle(Action<IntPtr> free) : base(IntPtr.Zero, ownsHandle: true) => this.free = free;

        public override bool IsInvalid => handle == IntPtr.Zero;

        protected override bool ReleaseHandle()
        {
            free(handle);
            return true;
        }
    }

    public sealed class Grid : Handle { public Grid() : base(Native.gridhop_grid_free) { } }

    // P/Invoke refuses a null SafeHandle. For no options, pass `new Options()`, which holds NULL.
    public sealed class Options : Handle { public Options() : base(Native.gridhop_options_free) { } }

    public sealed class Field : Handle { public Field() : base(Native.gridhop_field_free) { } }

    public sealed class Path : Handle
    {
        public Path() : base(Native.gridhop_path_free) { }

        // A copy, as the array that C gives lasts only as long as the path.
        public Pos[] Waypoints()
        {
            Native.Check(Native.gridhop_path_waypoints(this, out IntPtr first, out nuint count));
            var cells = new Pos[count];
            for (int i = 0; i < cells.Length; i++)
                cells[i] = Marshal.PtrToStructure<Pos>(first + i * Marshal.SizeOf<Pos>());
            GC.KeepAlive(this);
            return cells;
        }
    }

    // C's bool is one byte, its size_t is nuint, and gridhop's strings are UTF-8.
    public static class Native
    {
        // On iOS, where Unity links the static library, this is "__Internal".
        const string Library = "gridhop_c";
        const CallingConvention C = CallingConvention.Cdecl;
        const UnmanagedType Bool = UnmanagedType.U1, Text = UnmanagedType.LPUTF8Str;

        // The message belongs to the thread, so it is read at once.
        public static void Check(int status)
        {
            if (status != 0)
                throw new GridhopException(status, Marshal.PtrToStringUTF8(gridhop_error_message()));
        }

        [DllImport(Library, CallingConvention = C)]
        public static extern IntPtr gridhop_error_message();

        [DllImport(Library, CallingConvention = C)]
        public static extern int gridhop_grid_from_codes(
            Size size, byte[] codes, nuint count, double[] kindCosts, nuint kindCount, out Grid grid);

        [DllImport(Library, CallingConvention = C)]
        public static extern void gridhop_grid_free(IntPtr grid);

        [DllImport(Library, CallingConvention = C)]
        public static extern int gridhop_grid_rules(Grid grid, ref Rules rules);

        [DllImport(Library, CallingConvention = C)]
        public static extern int gridhop_grid_set_rules(Grid grid, in Rules rules);

        [DllImport(Library, CallingConvention = C)]
        public static extern int gridhop_grid_set_kind(Grid grid, Pos pos, byte kind);

        [DllImport(Library, CallingConvention = C)]
        public static extern int gridhop_grid_add_unit(
            Grid grid, [MarshalAs(Text)] string name, uint size, byte[] kinds, double[] kindCosts,
            nuint kindCount, IntPtr[] without, nuint withoutCount);

        [DllImport(Library, CallingConvention = C)]
        public static extern int gridhop_options_new(out Options options);

        [DllImport(Library, CallingConvention = C)]
        public static extern void gridhop_options_free(IntPtr options);

        [DllImport(Library, CallingConvention = C)]
        public static extern int gridhop_options_set_unit(Options options, [MarshalAs(Text)] string name);

        [DllImport(Library, CallingConvention = C)]
        public static extern int gridhop_options_set_waypoints(Options options, [MarshalAs(Bool)] bool waypoints);

        [DllImport(Library, CallingConvention = C)]
        public static extern int gridhop_grid_path(
            Grid grid, Pos[] starts, double[] startingCosts, nuint startCount, Pos[] goals,
            nuint goalCount, Options options, out Path path);

        [DllImport(Library, CallingConvention = C)]
        public static extern int gridhop_grid_field_to(
            Grid grid, Pos[] goals, double[] startingCosts, nuint count, Options options, out Field field);

        [DllImport(Library, CallingConvention = C)]
        public static extern int gridhop_path_cost(Path path, out double cost);

        [DllImport(Library, CallingConvention = C)]
        public static extern int gridhop_path_waypoints(Path path, out IntPtr waypoints, out nuint count);

        [DllImport(Library, CallingConvention = C)]
        public static extern void gridhop_path_free(IntPtr path);

        [DllImport(Library, CallingConvention = C)]
        public static extern int gridhop_field_next(Field field, Pos pos, out Pos next, [MarshalAs(Bool)] out bool found);

        [DllImport(Library, CallingConvention = C)]
        public static extern int gridhop_field_update_by(
            Field field, Grid grid, ulong work, [MarshalAs(Bool)] out bool ended);

        [DllImport(Library, CallingConvention = C)]
        public static extern void gridhop_field_free(IntPtr field);
    }
}
